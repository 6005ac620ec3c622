// manifest.json: what a batch was asked to do and, once it is merged, how that went. Readers
// ignore unknown keys, except among the options. Times are in UTC.
//
//   format, format_version  "emmsp-batch" and its version.
//   version, backend, started, shards
//                           Those of the process that began the batch.
//   options                 model, level and each option that was given, by its flag's name. A side
//                           file appears as a hash of its rows, so it may move but not change.
//   inputs                  For each: name, bytes, xxh64, the number of series, a hash of its ids.
//   pooled                  Whether an input's series learn from each other. False if absent.
//   prefixed_ids            The XXH64 of each id that gets its file's name as a prefix. If absent,
//                           those ids that several inputs have.
//
// The merge adds:
//
//   finished, failures      The time, and the number of failures.
//   results                 The XXH64 of the results and of failures.csv.
//   timings                 merge_seconds, and for each journal in workers: host, version, backend,
//                           device, instruction_set, threads, started, setup_seconds, journal,
//                           series and work_seconds.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "batch/plan/ids.hpp"
#include "batch/plan/inputs.hpp"
#include "batch/store/journal.hpp"
#include "batch/store/results_file.hpp"

namespace emmsp::batch {

/// What a batch is asked to do.
struct BatchSpec {
  const Settings& settings;
  const std::vector<InputFile>& inputs;
  int shards = 1;
  IdHashes prefixed_ids{};  ///< As in IdPrefixes. A resumed batch keeps those it began with.
};

/// What a merge wrote.
struct MergeRecord {
  std::size_t failures = 0;
  std::string results_hash;  ///< Both are empty if release 0.1.0 did the merge.
  std::string failures_hash;
};

struct Completion {
  MergeRecord outcome;
  double merge_seconds = 0;
  std::vector<JournalSummary> journals;
};

/// Writes the manifest unless there is one, and returns whether it did. If several hosts try at
/// once, exactly one succeeds.
bool create_manifest(const std::string& path, const BatchSpec& spec);

/// Throws Error unless the manifest has the same inputs and options.
void require_same_spec(const std::string& path, const BatchSpec& spec);

void record_completion(const std::string& path, const Completion& completion);

/// How many shards the batch began with.
int recorded_shards(const std::string& path);

/// Whether the series of an input learn from each other. They did not in release 0.2 or earlier.
bool recorded_pooling(const std::string& path);

/// Nothing in a manifest of release 0.2 or earlier.
std::optional<IdHashes> recorded_prefixed_ids(const std::string& path);

BatchIdentity recorded_identity(const std::string& path);

/// The fingerprint that the batch's manifest has.
std::string fingerprint_of(const BatchSpec& spec);

/// forecasts.csv or scores.csv.
std::string recorded_results_name(const std::string& path);

/// The release that began the batch, unless this one did.
std::optional<std::string> other_release(const std::string& path);

/// Nothing if the batch has never been merged.
std::optional<MergeRecord> recorded_merge(const std::string& path);

/// The options that shape the results, in JSON.
std::string options_text(const Settings& settings);

/// This process and its device, in JSON.
std::string describe_worker(double setup_seconds);

}  // namespace emmsp::batch
