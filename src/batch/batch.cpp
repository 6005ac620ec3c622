// MPI is used only to plan: to list the series and open the folder. It is finalized before the
// forecasting starts, so a rank that dies later cannot leave the others waiting for it.
#include "batch/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <random>
#include <tuple>

#include "batch/cluster/array.hpp"
#include "batch/cluster/placement.hpp"
#include "batch/cluster/ranks.hpp"
#include "batch/cluster/stop.hpp"
#include "batch/plan/catalog.hpp"
#include "batch/plan/partition.hpp"
#include "batch/store/folder.hpp"
#include "batch/store/journal_index.hpp"
#include "batch/store/merge.hpp"
#include "batch/store/replacement.hpp"
#include "batch/store/results.hpp"
#include "batch/worker.hpp"
#include "commands/options/table.hpp"
#include "commands/side_files.hpp"
#include "commands/survey.hpp"
#include "core/stopwatch.hpp"
#include "emmsp/error.hpp"
#include "report/console.hpp"

namespace emmsp::batch {
namespace {

/// What rank 0 finds in the folder, and tells the others.
struct LaunchPlan {
  std::string launch;               ///< A random name that this launch's journals share.
  std::string fingerprint;          ///< Of the batch, for the journals.
  std::vector<std::size_t> series;  ///< The numbers of the shard's series that have no result yet.
  IdHashes prefixed_ids;
  std::size_t failures = 0;  ///< Of the whole batch, if it is merged.
  bool is_merged = false;
  bool is_replacement = false;
  bool pools = false;  ///< A batch keeps the pooling that it began with.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchPlan, launch, fingerprint, series, prefixed_ids, failures,
                                   is_merged, is_replacement, pools)

std::vector<std::size_t> series_of(Shard shard, const Catalog& catalog, Model model) {
  std::vector<std::size_t> all(catalog.size());
  std::iota(all.begin(), all.end(), 0);
  return Partition(all, catalog.costs(all, model), shard.count).part(shard.index);
}

Folder folder_of(const BatchCommand& command) {
  return {command.folder, command.settings.is_backtest};
}

/// For a batch that another launch or process has merged. Returns the number of failures.
std::size_t report_complete(const Folder& own, const Catalog& catalog) {
  report::tell_note(own.results() + " is complete already.");
  return report_failures(own, catalog);
}

void note_mixed_releases(const Folder& folder) {
  const std::optional<std::string> begun_by = other_release(folder.manifest());
  if (!begun_by || folder.journals().empty()) return;
  report::tell_note(fmt::format(
      "emmsp {} began this batch, and its finished series are kept. So {} will be a mix of that "
      "release's results and this one's. --overwrite without --resume redoes them all.",
      *begun_by, folder.results()));
}

/// An input that cannot be read does not show which ids it shares, so the batch that is being
/// replaced says which had a prefix.
IdHashes choose_prefixed_ids(const BatchCommand& command, const Catalog& catalog) {
  if (command.settings.prefixes_all_ids) return {};
  IdHashes ids = shared_ids(catalog.inputs());
  if (command.inputs.size() > 1 || std::filesystem::is_directory(command.inputs.front()))
    ids.merge(unnamed_ids(catalog.inputs()));
  const Folder own = folder_of(command);
  const auto is_unread = [](const InputFile& input) { return !input.error.empty(); };
  if (command.overwrite && own.has_manifest() && std::ranges::any_of(catalog.inputs(), is_unread))
    ids.merge(recorded_prefixed_ids(own.manifest()).value_or(IdHashes{}));
  return ids;
}

/// Whether a merged batch has failed series of this shard, and the journals to merge them anew.
bool can_try_again(const Folder& own, const BatchIdentity& batch, const Catalog& catalog,
                   std::span<const std::size_t> series) {
  if (recorded_merge(own.manifest()).value_or(MergeRecord{}).failures == 0) return false;
  const JournalIndex journals(own.journals(), batch, catalog);
  return journals.missing() == 0 &&
         std::ranges::any_of(series, [&](std::size_t i) { return journals[i].failed; });
}

/// Keeps the series that have no result, which include those that failed.
void leave_out_finished(const JournalIndex& journals, std::vector<std::size_t>& series) {
  const std::size_t total = series.size();
  const auto failed = std::ranges::count_if(series, [&](auto i) { return journals[i].failed; });
  const std::size_t finished = std::erase_if(
      series, [&](auto i) { return journals[i].is_finished() && !journals[i].failed; });
  if (finished + failed == 0) return;
  report::tell_note(
      fmt::format("resuming after {} of {} series{}.", finished + failed, total,
                  failed > 0 ? fmt::format(", and trying the {} that failed again", failed) : ""));
}

LaunchPlan open_folder(const BatchCommand& command, Shard shard, const Catalog& catalog) {
  const BatchSpec spec{command.settings, catalog.inputs(), shard.count,
                       choose_prefixed_ids(command, catalog)};
  Folder folder =
      choose_folder(folder_of(command), spec, {shard, command.resume, command.overwrite});
  folder.enter(spec, shard, command.resume || command.overwrite);
  const BatchIdentity batch = recorded_identity(folder.manifest());
  LaunchPlan start;
  start.fingerprint = batch.fingerprint;
  start.pools = recorded_pooling(folder.manifest());
  // A batch keeps the ids that it began with, and earlier releases prefixed only the shared ones.
  const std::optional<IdHashes> recorded = recorded_prefixed_ids(folder.manifest());
  start.prefixed_ids = recorded ? *recorded : shared_ids(catalog.inputs());
  start.series = series_of(shard, catalog, command.settings.options.model);
  const bool has_results = folder.has_results();
  if (has_results && results_are_whole(folder, catalog, command.settings)) {
    // The process that merged may have been killed before it had taken over.
    const Folder replacement = folder.replacement(batch.fingerprint);
    if (std::filesystem::exists(replacement.records())) take_over(replacement);
    folder = folder.own();
    start.is_merged = !can_try_again(folder, batch, catalog, start.series);
    if (start.is_merged) {
      start.failures = report_complete(folder, catalog);
      return start;
    }
  } else if (has_results && !folder.is_replacement()) {
    report::tell_note("the results in " + command.folder +
                      " are cut short or changed, and will be written again.");
  }
  start.is_replacement = folder.is_replacement();
  note_mixed_releases(folder);
  std::random_device random;
  start.launch = fmt::format("{:08x}{:08x}", random(), random());
  leave_out_finished(JournalIndex(folder.journals_touching(shard), batch, catalog), start.series);
  return start;
}

void require_one_command(Ranks& ranks, const BatchCommand& command, Shard shard) {
  const std::string own =
      pack(std::tuple(shard.index, shard.count, command.inputs, command.folder)) +
      options_text(command.settings);
  const std::string first = ranks.from_first([&] { return std::string(own); });
  ranks.on_each([&] {
    if (own == first) return;
    throw Error(Error::Kind::usage,
                "the ranks were given different arguments. Give them all the same ones: they "
                "divide the work themselves.");
  });
}

std::size_t conclude(const Folder& folder, const Settings& settings, const Catalog& catalog,
                     const JournalName& own, std::size_t shard_failures) {
  if (folder.all_finished(own.shard.count)) {
    if (const auto failures = merge(folder, catalog, settings, own.shard)) {
      if (folder.is_replacement()) take_over(folder);
      return *failures;
    }
  } else if (own.shard.count > 1 && own.rank == 0) {
    report::tell_note(
        fmt::format("{} is done. The last to finish writes {}.", own.text(), folder.results()));
  }
  return shard_failures;
}

void read_side_files(Ranks& ranks, commands::Settings& settings) {
  ranks.on_each([&] {
    for (const Message& note : commands::read_side_files(settings)) {
      if (ranks.rank() == 0) report::tell_note(note.text());
    }
  });
}

std::vector<std::string> paths_to_skip(const BatchCommand& command) {
  std::vector<std::string> paths;
  for (const auto& file : commands::side_files(command.settings)) paths.push_back(file.second);
  return paths;
}

/// --overwrite is the one way for a batch to replace a file that it has read.
void refuse_results_as_inputs(const BatchCommand& command, const Catalog& catalog) {
  std::vector<std::string> read = paths_to_skip(command);
  for (const InputFile& input : catalog.inputs()) read.push_back(input.path);
  for (const std::string& result : folder_of(command).merged_files()) {
    for (const std::string& path : read) {
      std::error_code ignored;
      if (!std::filesystem::equivalent(result, path, ignored)) continue;
      throw Error(
          Error::Kind::usage,
          path +
              " is an input, and --overwrite would replace it. Copy it, or choose another --out.");
    }
  }
}

/// Totals need every series' id and end, so for them each process reads every input, one at a time.
/// The other options of a plan need only the columns.
std::shared_ptr<const commands::Survey> survey_inputs(const Catalog& catalog,
                                                      const Settings& settings) {
  commands::Surveyor surveyor(settings);
  const bool needs_all = settings.plan.totals || settings.plan.splits_ids || settings.options.parts;
  for (std::size_t input = 0; input < catalog.inputs().size(); ++input) {
    const std::size_t series = catalog.inputs()[input].series.size();
    if (series == 0) continue;
    std::vector<std::size_t> positions(settings.plan.totals ? series : 1);
    std::iota(positions.begin(), positions.end(), 0);
    const io::Data data = catalog.read(input, positions);
    // An input that fails as a whole does not show its ids' cells.
    if (data.id_cells.empty()) {
      surveyor.skip(series);
      continue;
    }
    surveyor.add(data);
    if (!needs_all) break;
  }
  return surveyor.finish();
}

std::size_t plan_and_work(BatchCommand command, const device::StartOptions& resources) {
  const Stopwatch stopwatch;
  const Shard shard = command.shard ? *command.shard : array_shard();
  const std::optional<Launcher> launcher = find_launcher();
  Ranks ranks(launcher, command.shard);
  read_side_files(ranks, command.settings);
  require_one_command(ranks, command, shard);
  command.settings.read.keeps_earlier_grids = command.settings.is_backtest;
  ranks.on_first([&] {  // Refuse before reading the inputs, which may take minutes.
    if (command.resume) return;
    if (command.overwrite) return require_replaceable(folder_of(command));
    folder_of(command).require_unused(shard);
  });
  start_device(ranks, resources);
  const Catalog catalog(ranks, command.inputs, command.folder, paths_to_skip(command),
                        command.settings.read);
  if (command.settings.needs_survey())
    ranks.on_each([&] { command.settings.survey = survey_inputs(catalog, command.settings); });
  const LaunchPlan start = ranks.from_first([&] {
    if (command.overwrite) refuse_results_as_inputs(command, catalog);
    return open_folder(command, shard, catalog);
  });
  ranks.finalize();
  command.settings.pools = start.pools;

  // mpirun kills all ranks as soon as one exits with a nonzero status. So under a launcher, only
  // the rank that merges, which is the last to finish, reports failed series in its exit status.
  if (start.is_merged) return ranks.rank() == 0 ? start.failures : 0;
  const Partition partition(
      start.series, catalog.costs(start.series, command.settings.options.model), ranks.size());
  const JournalName name{shard, ranks.rank(), std::max(partition.parts_used(), 1), start.launch};
  if (name.rank >= name.ranks) return 0;
  const Folder own = folder_of(command);
  const Folder folder = start.is_replacement ? own.replacement(start.fingerprint) : own;
  try {
    JournalWriter journal(folder.journal_folder(), name, start.fingerprint,
                          describe_worker(stopwatch.seconds()));
    const IdPrefixes prefixes(catalog.inputs(), start.prefixed_ids,
                              command.settings.prefixes_all_ids);
    const std::size_t failures =
        work(catalog, prefixes, partition.part(name.rank), command.settings, journal);
    journal.finish();
    return conclude(folder, command.settings, catalog, name, launcher ? 0 : failures);
  } catch (const Error& error) {
    // Another process may have merged first, and moved the replacement away under this one.
    if (folder.is_replacement() && !folder.has_manifest() && own.holds(start.fingerprint) &&
        results_are_whole(own, catalog, command.settings)) {
      const std::size_t failures = report_complete(own, catalog);
      return launcher ? 0 : failures;
    }
    if (error.kind() != Error::Kind::system) throw;
    throw Error(error.kind(), fmt::format("{}\n{}", error.what(), resume_advice));
  }
}

}  // namespace

std::size_t run(const BatchCommand& command, const device::StartOptions& resources) try {
  commands::validate(command.settings);
  if (command.settings.is_backtest) refuse_idle_options(commands::backtest_verb, command.settings);
  if (command.settings.is_backtest && command.settings.pivots)
    throw Error(Error::Kind::usage, "--pivot has no meaning for backtest; leave it out");
  if (command.folder.empty()) throw Error(Error::Kind::usage, "--out needs a folder's name.");
  stop_on_signals();
  return plan_and_work(command, resources);
} catch (const Ranks::AnotherFailed&) {
  return 0;  // The rank that failed prints the error, and the launcher passes on its status.
}

}  // namespace emmsp::batch
