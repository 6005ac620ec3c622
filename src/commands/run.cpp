#include "commands/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "commands/side_files.hpp"
#include "device/plain_threads.hpp"
#include "device/runtime.hpp"
#include "emmsp/error.hpp"

namespace emmsp::commands {
namespace {

bool same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  if (a.empty() || b.empty() || a == "-" || b == "-") return false;
  std::error_code error;
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  const fs::path place = fs::weakly_canonical(fs::absolute(a), error);
  return !error && place == fs::weakly_canonical(fs::absolute(b), error);
}

// One output must replace neither an input nor another output.
void refuse_clashes(const Command& command, const std::string& predictions) {
  std::vector<std::pair<std::string, std::string>> files = side_files(command.settings);
  files.emplace_back("the input", command.input);
  std::string piped;
  for (auto& [flag, path] : files) {
    if (path != "-") continue;
    if (!piped.empty()) {
      throw Error(
          Error::Kind::usage,
          fmt::format("{} and {} are both standard input. Save one in a file.", piped, flag));
    }
    piped = flag;
    path = "/dev/stdin";
  }
  files.emplace_back("--config", command.config);
  const std::size_t inputs = files.size();
  files.insert(files.end(), {{"-o", command.destination.path},
                             {"--report", command.destination.report},
                             {"--predictions", predictions}});
  for (std::size_t i = inputs; i < files.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!same_file(files[i].second, files[j].second)) continue;
      throw Error(Error::Kind::usage,
                  fmt::format("{} and {} are both {}. Give {} another name.", files[j].first,
                              files[i].first, files[i].second, files[i].first));
    }
  }
}

}  // namespace

void format_on_host_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (device::is_running()) return device::for_each_on_host("emmsp::commands::format", count, work);
  for (std::size_t i = 0; i < count; ++i) work(i);
}

Run::Run(const std::string& verb, const Command& command, Reach reach,
         const std::string& predictions_path, Aim aim)
    : command_(command), settings_(command.settings), threads_(device::plain_threads()) {
  validate(command.settings);
  refuse_clashes(command, predictions_path);
  output.emplace(command.destination.path);
  const report::Format format = command.destination.format_for(*output);
  const bool predicts_csv =
      !predictions_path.empty() &&
      report::format_of_name(predictions_path, command.destination.format) != report::Format::json;
  if (!command.destination.report.empty()) page.emplace(command.destination.report);
  if (!predictions_path.empty()) predictions.emplace(predictions_path);
  for (const std::string& note : read_side_files(settings_)) report::tell_note(note);
  settings_.read.keeps_uncut = page && reach == Reach::future;
  settings_.read.keeps_earlier_grids = aim == Aim::model && (page || reach == Reach::history);
  const Model model = options().model;
  if (aim == Aim::model && model != Model::naive && model != Model::seasonal_naive) {
    device::start_during([&] { read(reach); });
  } else {
    read(reach);
  }
  for (const Series& series : dataset().series())
    settings_.options.horizon = std::max(settings_.options.horizon, series.horizon);
  review_.emplace(dataset().size(), 1,
                  aim == Aim::model && (format == report::Format::csv || predicts_csv));
  review_->add_file(dataset());
  progress_.emplace(verb);
}

void Run::read(Reach reach) {
  report::ProgressBar bar("read");
  const io::Effort effort{threads_, [&](double share) { bar.update(share); }};
  dataset_.emplace(io::read(command_.input, settings_.read, effort), settings_, reach);
}

void Run::for_slices(std::size_t bytes_each, const std::function<void(const Slice&)>& work) {
  const std::size_t scale = device::slice_scale();
  const std::size_t most_series = scale * 16'384;
  const std::size_t most_bytes = scale * 32'000'000;
  const std::size_t all = dataset().size();
  const std::size_t size = std::clamp<std::size_t>(most_bytes / (bytes_each + 1), 1, most_series);
  for (std::size_t first = 0; first < all; first += size) {
    const std::size_t count = std::min(size, all - first);
    Slice slice{first, dataset().series().subspan(first, count), options()};
    slice.options.progress = [&](double share) {
      progress_->update((static_cast<double>(first) + share * count) / all);
    };
    work(slice);
  }
}

void Run::review(std::size_t i, const Outcome& outcome) {
  const bool is_alone = dataset().size() == 1;
  if (is_alone && !dataset().error(i, outcome).empty()) {
    review_->add_notes(dataset(), i, outcome, false);
    throw Error(Error::Kind::data, failure_message(dataset(), i, outcome, false));
  }
  review_->add(dataset(), i, outcome, !is_alone);
}

void Run::review(const PanelForecast& forecasts, const Slice& slice) {
  auto note = forecasts.notes.begin();
  auto failure = forecasts.failures.begin();
  for (std::size_t i = 0; i < slice.series.size(); ++i) {
    Outcome outcome;
    for (; note != forecasts.notes.end() && note->series == i; ++note)
      outcome.notes.push_back(note->note);
    if (failure != forecasts.failures.end() && failure->series == i)
      outcome.error = failure++->error;
    review(slice.first + i, outcome);
  }
  end_review(slice);
}

void Run::end_review(const Slice& slice) const {
  report::erase_progress_bar();
  if (slice.first + slice.series.size() < dataset().size()) return;
  review_->conclude();
  if (review_->failures() < dataset().size()) return;
  throw Error(Error::Kind::data, fmt::format("{}: all {} series failed, so nothing was written.",
                                             dataset().file().name, dataset().size()));
}

void Run::write_rows(Columns columns, const std::function<void(report::RowWriter&)>& write) {
  report::RowWriter rows(*output, command_.destination.format_for(*output), std::move(columns));
  write(rows);
  rows.finish();
}

std::size_t Run::commit() {
  for (const auto step : {&report::Output::close, &report::Output::commit}) {
    for (auto* file : {&output, &page, &predictions}) {
      if (*file) (**file.*step)();
    }
  }
  const std::size_t failures = review_->failures();
  if (failures > 0) {
    report::tell_error(
        fmt::format("{} of {} series failed. The rest were written.", failures, dataset().size()));
  }
  return failures;
}

}  // namespace emmsp::commands
