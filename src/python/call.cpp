#include "python/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "commands/review.hpp"
#include "commands/side_files.hpp"
#include "core/wording.hpp"
#include "device/plain_threads.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"
#include "io/facts.hpp"

namespace emmsp::python {
namespace {

std::vector<std::string> joined(std::vector<std::string> lines, const commands::NoteTally& tally) {
  for (std::string& line : tally.lines()) lines.push_back(std::move(line));
  return lines;
}

}  // namespace

Call::Call(Request request, const Inputs& inputs, Purpose purpose, Watch& watch)
    : request_(std::move(request)), purpose_(purpose), watch_(watch) {
  commands::Settings& settings = request_.settings;
  claim_resources();
  threads_ = device::plain_threads();
  add_side_inputs(inputs);
  settings.read.keeps_uncut = purpose.shows_reading && purpose.reach == commands::Reach::future;
  settings.read.keeps_earlier_grids =
      purpose.runs_model && (purpose.shows_reading || purpose.reach == commands::Reach::history);
  const auto read = [&] { dataset_.emplace(load(inputs), settings, purpose.reach); };
  if (purpose.runs_model && uses_kernels(options()) && !device::is_running()) {
    device::start_during(read);
  } else {
    read();
  }
  for (const Series& series : dataset().series())
    settings.options.horizon = std::max(settings.options.horizon, series.horizon);
  notes_.insert(notes_.end(), dataset().file().notes.begin(), dataset().file().notes.end());
}

void Call::claim_resources() {
  static std::atomic<int> first_device = 0;
  const Resources& wanted = request_.resources;
  if (wanted.threads == 0 && !wanted.device) return;
  set_resources(wanted);
  if (!device::is_running()) {
    first_device = wanted.device.value_or(0);
    return;
  }
  if (wanted.device && *wanted.device != first_device)
    notes_.emplace_back("device counts only in a process's first call");
  if (const int threads = device::describe().threads;
      wanted.threads != 0 && wanted.threads != threads) {
    notes_.push_back(fmt::format("threads counts only in a process's first call, which took {}",
                                 count_of(threads, "thread")));
  }
}

void Call::add_side_inputs(const Inputs& inputs) {
  commands::Settings& settings = request_.settings;
  settings.options.events = inputs.events;
  for (std::string& note : commands::read_side_files(settings)) notes_.push_back(std::move(note));
  if (inputs.future == nullptr) return;
  settings.future = std::make_shared<const io::Future>(future_of(*inputs.future));
  for (const Frame::Numbers& column : inputs.future->values)
    settings.read.future_columns.push_back(column.name);
}

io::Data Call::load(const Inputs& inputs) const {
  const io::ReadOptions& read = request_.settings.read;
  if (const auto* path = std::get_if<std::string>(&inputs.series)) {
    const auto report = [this](double share) { report_progress(purpose_.runs_model ? 0 : share); };
    return io::read(*path, read, {threads_, report});
  }
  io::Data data = series_of(*std::get<const Frame*>(inputs.series), read, threads_);
  if (purpose_.shows_reading) io::describe_series(data);
  return data;
}

void Call::report_progress(double share) const {
  if (watch_.is_cancelled) throw Error(Error::Kind::system, "the call was interrupted");
  watch_.share = std::max(share, watch_.share.load());
}

Options Call::options_for(double begin, double end) const {
  Options watched = options();
  watched.progress = [=, this](double share) { report_progress(begin + share * (end - begin)); };
  return watched;
}

void Call::for_slices(const Work& work, double share) const {
  const std::size_t most_series = device::slice_scale() * 16'384;
  const std::size_t all = dataset().size();
  for (std::size_t first = 0; first < all; first += most_series) {
    const std::size_t count = std::min(most_series, all - first);
    const Options watched = options_for(share * first / all, share * (first + count) / all);
    watched.progress(0);
    work(first, dataset().series().subspan(first, count), watched);
  }
}

bool Call::review(std::size_t i, const Outcome& outcome) {
  const std::string& id = dataset().source(i).id;
  const bool is_alone = dataset().size() == 1;
  const auto keep = [&](std::string_view text, auto& lines, commands::NoteTally& tally) {
    if (is_alone) {
      lines.emplace_back(text);
    } else if (request_.lists_every_note) {
      lines.push_back(fmt::format("series {}: {}", cite(id), text));
    } else {
      tally.add("", id, text);
    }
  };
  for (const std::string& note : dataset().notes(i, outcome)) keep(note, notes_, tallied_notes_);
  if (dataset().error(i, outcome).empty()) return true;
  if (is_alone || request_.stops_at_failure)
    throw Error(Error::Kind::data, commands::failure_message(dataset(), i, outcome, !is_alone));
  keep(commands::bare_error(dataset(), i, outcome), errors_, tallied_errors_);
  if (++failures_ == dataset().size()) throw Error(Error::Kind::data, failures());
  return false;
}

void Call::review(std::size_t first, const PanelForecast& forecasts) {
  auto note = forecasts.notes.begin();
  auto failure = forecasts.failures.begin();
  for (std::size_t i = 0; i < forecasts.origins.size(); ++i) {
    Outcome outcome;
    for (; note != forecasts.notes.end() && note->series == i; ++note)
      outcome.notes.push_back(note->note);
    if (failure != forecasts.failures.end() && failure->series == i)
      outcome.error = failure++->error;
    review(first + i, outcome);
  }
}

std::vector<std::string> Call::notes() const { return joined(notes_, tallied_notes_); }

std::string Call::failures() const {
  if (failures_ == 0) return "";
  std::string message =
      fmt::format("{}: {} of {} series failed", dataset().file().name, failures_, dataset().size());
  for (const std::string& line : joined(errors_, tallied_errors_)) message += "\n  " + line;
  return message;
}

}  // namespace emmsp::python
