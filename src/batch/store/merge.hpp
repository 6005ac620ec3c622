// From the journals to forecasts.csv or scores.csv, and failures.csv.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "batch/plan/catalog.hpp"
#include "batch/store/folder.hpp"
#include "commands/scores.hpp"

namespace emmsp::batch {

/// The first line of a CSV file.
std::string header_row(const std::vector<std::string>& columns);

/// A line of failures.csv. The id is empty if the whole file failed.
std::string failure_row(const InputFile& input, const std::string& id, const std::string& error);

/// Tells of a merged batch's failures, and returns their number.
std::size_t report_failures(const Folder& folder, const Catalog& catalog);

/// Writes both files in input order and returns the number of failures, or nothing if damaged
/// journals leave series for other shards to redo. Processes that finish at the same moment may
/// all merge: they write the same bytes, each under a temporary name of its own. Throws Error
/// rather than replace a batch's results with none.
std::optional<std::size_t> merge(const Folder& folder, const Catalog& catalog,
                                 const Settings& settings, Shard own);

}  // namespace emmsp::batch
