#include "commands/files/file_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "commands/files/row_file.hpp"
#include "commands/options/table.hpp"
#include "commands/review.hpp"
#include "commands/side_files.hpp"
#include "commands/verbs/verbs.hpp"
#include "core/wording.hpp"
#include "device/plain_threads.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"
#include "emmsp/error.hpp"
#include "io/formats/parquet_parts.hpp"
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
  for (const std::string& file : io::files_of_table(command.input))
    files.emplace_back("the input", file);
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

/// The fewest rows that the forecasts from one origin will have, for each series.
std::size_t least_steps(const Series& series, const Settings& settings) {
  const Options& options = settings.options;
  if (series.values.empty()) return 0;
  if (settings.plan.statistic && !options.summary) return 1;
  const int horizon = find_horizon(series, options);
  if (!options.summary) return horizon;
  const int step = series.summary_step > 0 ? series.summary_step : options.summary->step;
  return step > 0 ? horizon / step : 1;
}

void expect_forecasts(const Dataset& dataset, const Settings& settings, const RowFile& file) {
  const Options& options = settings.options;
  const std::size_t measures = 1 + 2 * options.levels.size() + options.quantiles.size();
  std::size_t rows = 0, times = 0;
  for (const Series& series : dataset.series()) {
    const std::size_t steps = least_steps(series, settings);
    rows += !settings.pivots ? steps : steps > 0 ? measures : 0;
    times = std::max(times, steps);
  }
  file.expect(rows * (1 + settings.plan.scenarios.size()), settings.pivots ? 2 + times : 0);
}

/// A backtest goes back at least through the later half of each series, if it is asked to.
void expect_predictions(const Dataset& dataset, const Settings& settings, const RowFile& file) {
  constexpr std::size_t usual_origins = 100;
  const Origins& asked = settings.backtest.origins;
  const std::size_t most = asked.all ? SIZE_MAX : asked.count > 0 ? asked.count : usual_origins;
  std::size_t rows = 0;
  for (const Series& series : dataset.series()) {
    if (series.values.empty()) continue;
    const std::size_t horizon = find_horizon(series, settings.options);
    const std::size_t room = std::max(series.values.size() / 2, horizon) - horizon;
    rows += least_steps(series, settings) *
            std::min(most, room / (asked.stride > 0 ? asked.stride : horizon));
  }
  file.expect(rows, 0);
}

/// Writes the rows and the page to files, and the notes to standard error.
class FileSink final : public ResultSink {
 public:
  /// Opens the outputs under temporary names, so that a bad path wastes no work.
  FileSink(const Verb& verb, const FileCommand& command)
      : verb_(verb),
        zone_(command.settings.read.tz),
        main_(command.destination.path, [&](const report::Output& output) {
          return command.destination.any_format_for(output);
        }) {
    if (!command.destination.report.empty()) page_.emplace(command.destination.report);
    if (!command.predictions.empty()) {
      // The file's ending decides, so that JSON scores can go with CSV predictions.
      const std::optional<Format> asked = command.destination.format;
      const Format format = report::format_of_name(command.predictions, asked)
                                .value_or(asked && asked != Format::table ? *asked : Format::csv);
      predictions_.emplace(command.predictions, [&](const report::Output&) { return format; });
    }
    if (writes(Format::xlsx)) transcript_.emplace();
  }

  void start(const Dataset& dataset, const Settings& settings) {
    if (main_.format == Format::xlsx && &verb_ == &forecast_verb)
      expect_forecasts(dataset, settings, main_);
    if (predictions_ && predictions_->format == Format::xlsx)
      expect_predictions(dataset, settings, *predictions_);
    dataset_ = &dataset;
    review_.emplace(dataset.size(), 1, verb_.runs_model && writes(Format::csv));
    review_->add_file(dataset);
    bar_.emplace(std::string(verb_.name));
  }

  RowSink* open(OutputTable table, const OutputColumns& columns) override {
    if (table == OutputTable::main)
      return &main_.open(columns, capitalized(std::string(verb_.name)), zone_);
    return predictions_ ? &predictions_->open(columns, "Predictions", zone_) : nullptr;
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
    if (slice.first == 0 && main_.output.is_terminal() && main_.format == Format::table)
      sketch_forecasts(*dataset_, forecasts, main_.output);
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
    const std::vector<std::string> notes =
        transcript_ ? transcript_->lines : std::vector<std::string>();
    main_.close(notes);
    if (page_) page_->close();
    if (predictions_) predictions_->close(notes);
    main_.output.commit();
    if (page_) page_->commit();
    if (predictions_) predictions_->output.commit();
    const std::size_t failures = review_->failures();
    if (failures > 0) {
      report::tell_error(fmt::format("{} of {} series failed. The rest were written.", failures,
                                     dataset_->size()));
    }
    return failures;
  }

 private:
  [[nodiscard]] bool writes(Format format) const {
    return main_.format == format || (predictions_ && predictions_->format == format);
  }

  const Verb& verb_;
  std::string zone_;
  RowFile main_;
  std::optional<RowFile> predictions_;
  std::optional<report::Output> page_;
  std::optional<report::Transcript> transcript_;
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
  sink.start(*dataset, settings);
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
