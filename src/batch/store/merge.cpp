#include "batch/store/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "batch/store/figures.hpp"
#include "batch/store/journal_index.hpp"
#include "batch/store/replacement.hpp"
#include "batch/store/results.hpp"
#include "commands/hash.hpp"
#include "commands/pivot.hpp"
#include "commands/plan/plan_backtest.hpp"
#include "commands/plan/plan_forecast.hpp"
#include "commands/scores.hpp"
#include "core/stopwatch.hpp"
#include "core/wording.hpp"
#include "emmsp/error.hpp"
#include "report/console.hpp"
#include "report/output.hpp"
#include "report/rows.hpp"

namespace emmsp::batch {
namespace {

std::vector<std::string> failure_columns() { return {"input", "unique_id", "error"}; }

/// A CSV file whose rows are copied from the journals, where they are already formatted.
struct MergedFile {
  MergedFile(const std::string& path, const std::vector<std::string>& columns)
      : output(path), pending(header_row(columns)) {}

  void write_if_over(std::size_t bytes) {
    if (pending.size() <= bytes) return;
    output.write(pending);
    hasher.add(pending);
    pending.clear();
  }

  report::Output output;
  std::string pending;
  commands::Hasher hasher;
};

/// Appends the rows that are about all the series to a merged file.
class LastRows final : public commands::RowSink {
 public:
  LastRows(const Settings& settings, MergedFile& file)
      : file_(file), rows_(text_, report::Format::csv, results_columns(settings), false) {}

  void write(std::size_t count, std::size_t /*rows_each*/, const WriteBlock& write) override {
    commands::TextRowBuilder builder(rows_);
    write(0, count, builder);
    rows_.finish();
    file_.pending += std::exchange(text_.text, "");
  }

 private:
  MergedFile& file_;
  report::StringSink text_;
  report::RowWriter rows_;
};

/// The totals, and then the means of a backtest of several series.
void add_last_rows(const Catalog& catalog, const Settings& settings,
                   const std::optional<plan::TotalSums>& sums, const commands::MeanScores& means,
                   MergedFile& results) {
  LastRows last(settings, results);
  commands::SplitIdSink rows(last, settings);
  if (!settings.is_backtest) {
    if (sums) commands::PlanForecast(settings).write_totals(*sums, catalog.size(), rows);
    return;
  }
  if (sums) commands::PlanBacktest(settings).write_totals(*sums, catalog.size(), rows, nullptr);
  if (catalog.size() < 2) return;
  rows.write(1, 1,
             [&](auto, auto, commands::RowBuilder& row) { write_scores({}, means.rows(), row); });
}

/// Returns the number of failures.
std::size_t copy_rows(const Catalog& catalog, const Settings& settings, JournalIndex& journals,
                      MergedFile& results, MergedFile& failures) {
  constexpr std::size_t block_bytes = 1 << 20;
  commands::MeanScores means;
  std::optional<plan::TotalSums> sums;
  if (settings.plan.totals) {
    sums.emplace(settings.is_backtest ? commands::PlanBacktest(settings).new_sums()
                                      : commands::PlanForecast(settings).new_sums());
  }
  std::size_t failed = 0;
  std::size_t series = 0;
  for (const InputFile& input : catalog.inputs()) {
    if (!input.error.empty()) {
      report::tell_error(input.error);
      failures.pending += failure_row(input, "", input.error);
      ++failed;
    }
    for (const std::size_t end = series + input.series.size(); series < end; ++series) {
      MergedFile& file = journals[series].failed ? failures : results;
      const std::size_t start = file.pending.size();
      journals.append_rows(series, file.pending);
      if (journals[series].failed) {
        ++failed;
      } else {
        std::string_view entry = std::string_view(file.pending).substr(start);
        if (sums) sums->add(series, take_contribution(entry));
        if (settings.is_backtest) means.add(take_figures(entry));
        file.pending.erase(start, journals[series].bytes - entry.size());
      }
      // A pivot's columns are known only after the last series.
      if (!settings.pivots) file.write_if_over(block_bytes);
    }
  }
  add_last_rows(catalog, settings, sums, means, results);
  return failed;
}

/// If every input is broken, a rerun with --overwrite must keep the earlier results.
void refuse_empty_replacement(const Folder& replacement, const Catalog& catalog,
                              const JournalIndex& journals) {
  for (std::size_t series = 0; series < catalog.size(); ++series) {
    if (!journals[series].failed) return;
  }
  const Folder own = replacement.own();
  if (own.merged_files().empty()) return;
  for (const InputFile& input : catalog.inputs()) {
    if (!input.error.empty()) report::tell_error(input.error);
  }
  discard(replacement);
  throw Error(Error::Kind::data, "no series has a result, so the old batch in " + own.records() +
                                     " stays as it is. Fix the errors above, and run it again.");
}

void write_results(const Folder& folder, const Catalog& catalog, const Settings& settings,
                   JournalIndex& journals, const Stopwatch& stopwatch) {
  MergedFile results(folder.results(), results_columns(settings));
  MergedFile failures(folder.failures(), failure_columns());
  const std::size_t failed = copy_rows(catalog, settings, journals, results, failures);
  if (settings.pivots) {
    results.pending = commands::pivot_csv(std::move(results.pending),
                                          with_split_ids(forecast_columns(settings), settings));
  }
  for (MergedFile* file : {&results, &failures}) {
    file->write_if_over(0);
    file->output.close();
  }
  const MergeRecord outcome{failed, commands::hash_text(results.hasher.hash()),
                            commands::hash_text(failures.hasher.hash())};
  record_completion(folder.manifest(), {outcome, stopwatch.seconds(), journals.summaries()});
  failures.output.commit();
  results.output.commit();  // Last, because it says that the batch is complete.
}

}  // namespace

std::string header_row(const std::vector<std::string>& columns) {
  report::StringSink sink;
  report::RowWriter(sink, report::Format::csv, columns).finish();
  return sink.text;
}

std::string failure_row(const InputFile& input, const std::string& id, const std::string& error) {
  report::StringSink sink;
  report::RowWriter rows(sink, report::Format::csv, failure_columns(), false);
  rows.write({input.path, id, error});
  rows.finish();
  return sink.text;
}

std::size_t report_failures(const Folder& folder, const Catalog& catalog) {
  const std::size_t failures = recorded_merge(folder.manifest()).value_or(MergeRecord{}).failures;
  if (failures == 0) return 0;
  const std::size_t bad_files = std::ranges::count_if(
      catalog.inputs(), [](const InputFile& input) { return !input.error.empty(); });
  const bool has_rest = failures < bad_files + catalog.size();
  report::tell_error(fmt::format("{} lists {}. {}", folder.failures(),
                                 count_of(failures, "failure"),
                                 has_rest ? "The rest were written." : "No series has a result."));
  return failures;
}

std::optional<std::size_t> merge(const Folder& folder, const Catalog& catalog,
                                 const Settings& settings, Shard own) {
  const Stopwatch stopwatch;
  JournalIndex journals(folder.journals(), recorded_identity(folder.manifest()), catalog);
  if (journals.missing() > 0) {
    const std::string problem =
        fmt::format("the journals lack {} of {} series.", journals.missing(), catalog.size());
    if (own.count == 1) throw Error(Error::Kind::system, problem);
    report::tell_note(problem + " Their shards redo them with --resume.");
    return std::nullopt;
  }
  if (folder.is_replacement()) refuse_empty_replacement(folder, catalog, journals);
  try {
    write_results(folder, catalog, settings, journals, stopwatch);
  } catch (const Error&) {
    // Another process may have merged first, and swept away this one's temporary files.
    if (!results_are_whole(folder, catalog, settings)) throw;
  }
  folder.own().sweep();
  return report_failures(folder, catalog);
}

}  // namespace emmsp::batch
