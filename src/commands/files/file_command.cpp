#include "commands/files/file_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "commands/options/table.hpp"
#include "commands/review.hpp"
#include "commands/side_files.hpp"
#include "device/plain_threads.hpp"
#include "device/runtime.hpp"
#include "emmsp/error.hpp"
#include "report/console.hpp"
#include "report/sketch.hpp"

namespace emmsp::commands {
namespace {

using report::Format;

bool same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  if (a.empty() || b.empty() || a == "-" || b == "-") return false;
  std::error_code error;
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  const fs::path place = fs::weakly_canonical(fs::absolute(a), error);
  return !error && place == fs::weakly_canonical(fs::absolute(b), error);
}

// One output must replace neither an input nor another output.
void refuse_clashes(const FileCommand& command) {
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
                             {"--predictions", command.predictions}});
  for (std::size_t i = inputs; i < files.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!same_file(files[i].second, files[j].second)) continue;
      throw Error(Error::Kind::usage,
                  fmt::format("{} and {} are both {}. Give {} another name.", files[j].first,
                              files[i].first, files[i].second, files[i].first));
    }
  }
}

void sketch_forecasts(const Dataset& dataset, const PanelForecast& forecasts,
                      report::Output& terminal) {
  constexpr std::size_t most_sketches = 3;
  for (std::size_t i = 0; i < std::min(forecasts.origins.size(), most_sketches); ++i) {
    const grid::TimedSeries& source = dataset.source(i);
    const std::size_t origin = forecasts.origins[i];
    const std::size_t horizon = forecasts.offsets[i + 1] - forecasts.offsets[i];
    if (horizon == 0 || forecasts.strides[i] > 1) continue;
    const std::size_t shown = std::min(origin, std::max<std::size_t>(3 * horizon, 36));
    const std::size_t first = origin - shown;
    const report::Sketch sketch{
        .title = fmt::format("{}: the last {} points, then {} forecast", source.id, shown, horizon),
        .history = std::span(source.values).subspan(first, shown),
        .forecast = std::span(forecasts.values).subspan(forecasts.offsets[i], horizon),
        .first_time = time_text(source, first),
        .last_time = time_text(source, origin + horizon - 1)};
    terminal.write(report::draw_sketch(sketch, report::terminal_style()));
  }
}

/// Writes the rows and the page to files, and the notes to standard error.
class FileSink final : public ResultSink {
 public:
  /// Opens the outputs under temporary names, so that a bad path wastes no work.
  FileSink(const Verb& verb, const FileCommand& command)
      : verb_(verb),
        output_(command.destination.path),
        format_(command.destination.format_for(*output_)) {
    if (!command.predictions.empty()) {
      // The file's ending decides, so that JSON scores can go with CSV predictions.
      const std::optional<Format> asked = command.destination.format;
      prediction_format_ = report::format_of_name(command.predictions, asked)
                               .value_or(asked == Format::json ? Format::json : Format::csv);
    }
    if (!command.destination.report.empty()) page_.emplace(command.destination.report);
    if (prediction_format_) predictions_.emplace(command.predictions);
  }

  void start(const Dataset& dataset) {
    dataset_ = &dataset;
    const bool writes_csv = format_ == Format::csv || prediction_format_ == Format::csv;
    review_.emplace(dataset.size(), 1, verb_.runs_model && writes_csv);
    review_->add_file(dataset);
    bar_.emplace(std::string(verb_.name));
  }

  RowSink* open(OutputTable table, const OutputColumns& columns) override {
    const Threads threads = device::plain_threads();
    if (table == OutputTable::main) return &rows_.emplace(*output_, format_, columns, threads);
    if (!predictions_) return nullptr;
    return &prediction_rows_.emplace(*predictions_, *prediction_format_, columns, threads);
  }

  void on_outcome(const Slice& slice, std::size_t i, const Outcome& outcome) override {
    const Dataset& dataset = *dataset_;
    const std::size_t index = slice.first + i, all = dataset.size();
    if (i == 0) report::erase_progress_bar();
    if (all == 1 && !dataset.error(index, outcome).empty()) {
      review_->add_notes(dataset, index, outcome, false);
      throw Error(Error::Kind::data, failure_message(dataset, index, outcome, false));
    }
    review_->add(dataset, index, outcome, all > 1);
    if (index + 1 < all) return;
    review_->conclude();
    if (review_->failures() < all) return;
    throw Error(Error::Kind::data, fmt::format("{}: all {} series failed, so nothing was written.",
                                               dataset.file().name, all));
  }

  void on_forecasts(const Slice& slice, const PanelForecast& forecasts) override {
    if (slice.first == 0 && output_->is_terminal() && format_ == Format::table)
      sketch_forecasts(*dataset_, forecasts, *output_);
  }

  void on_progress(Stage stage, double share) override {
    if (std::exchange(stage_, stage) != stage) bar_.emplace("report");
    bar_->update(share);
  }

  [[nodiscard]] bool wants_page() const override { return page_.has_value(); }

  void on_page(const std::string& html) override {
    report::erase_progress_bar();
    page_->write(html);
  }

  /// Gives every output its name, and returns how many series failed.
  std::size_t commit() {
    for (const auto step : {&report::Output::close, &report::Output::commit}) {
      for (auto* file : {&output_, &page_, &predictions_}) {
        if (*file) (**file.*step)();
      }
    }
    const std::size_t failures = review_->failures();
    if (failures > 0) {
      report::tell_error(fmt::format("{} of {} series failed. The rest were written.", failures,
                                     dataset_->size()));
    }
    return failures;
  }

 private:
  const Verb& verb_;
  std::optional<report::Output> output_, page_, predictions_;
  Format format_;
  std::optional<Format> prediction_format_;
  std::optional<TextRowSink> rows_, prediction_rows_;
  const Dataset* dataset_ = nullptr;
  std::optional<Review> review_;
  std::optional<report::ProgressBar> bar_;
  Stage stage_ = Stage::rows;
};

}  // namespace

std::size_t run_on_file(const Verb& verb, const FileCommand& command) {
  validate(command.settings);
  refuse_clashes(command);
  FileSink sink(verb, command);
  Settings settings = command.settings;
  for (const Message& note : read_side_files(settings)) report::tell_note(note.text());
  const Threads threads = device::plain_threads();
  const auto dataset = load_dataset(verb, sink.wants_page(), settings, [&] {
    report::ProgressBar bar("read");
    return io::read(command.input, settings.read,
                    {threads, [&](double share) { bar.update(share); }});
  });
  sink.start(*dataset);
  verb.run({settings, {{dataset.get()}}, sink});
  return sink.commit();
}

void run_info(const report::Destination& destination) {
  report::Output output(destination.path);
  const device::Description machine = device::describe();
  const Format format = destination.format_for(output);
  report::RowWriter rows(output, format, {"key", "value"});
  rows.write({"version", machine.version});
  rows.write({"kokkos version", machine.kokkos_version});
  rows.write({"backend", machine.backend});
  rows.write({"device", machine.device});
  rows.write({"threads", std::to_string(machine.threads)});
  rows.write({"scratch bytes", std::to_string(machine.scratch_bytes)});
  rows.write({"instruction set", machine.instruction_set});
  rows.finish();
  output.commit();
}

}  // namespace emmsp::commands
