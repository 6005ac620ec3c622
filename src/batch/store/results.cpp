#include "batch/store/results.hpp"

#include <algorithm>
#include <fstream>

#include "batch/store/journal_index.hpp"
#include "batch/store/merge.hpp"
#include "commands/hash.hpp"

namespace emmsp::batch {
namespace {

/// Whether the file has a header and at least that many more lines, and ends with a whole line.
bool has_rows(const std::string& path, std::size_t rows) {
  std::ifstream file(path, std::ios::binary);
  std::size_t lines = 0;
  for (std::string line; std::getline(file, line); ++lines) {
    if (file.eof()) return false;
  }
  return lines > rows;
}

/// Release 0.1.0 recorded no hashes of its results. The journals say what forecasts.csv must hold,
/// but they may have been deleted, and then only its length can be checked.
bool unhashed_results_are_whole(const Folder& folder, const Catalog& catalog,
                                const Settings& settings, std::size_t failures) {
  if (!has_rows(folder.failures(), failures)) return false;
  JournalIndex journals(folder.journals(), recorded_identity(folder.manifest()), catalog);
  if (journals.missing() > 0) {
    const std::size_t bad_files =
        std::count_if(catalog.inputs().begin(), catalog.inputs().end(),
                      [](const InputFile& input) { return !input.error.empty(); });
    const std::size_t forecasts = catalog.size() + bad_files - failures;
    return has_rows(folder.results(), forecasts * std::max(settings.options.horizon, 1));
  }
  commands::Hasher expected;
  expected.add(header_row(results_columns(settings)));
  std::string rows;
  for (std::size_t series = 0; series < catalog.size(); ++series) {
    rows.clear();
    if (!journals[series].failed) journals.append_rows(series, rows);
    expected.add(rows);
  }
  return expected.hash() == commands::hash_of_file(folder.results());
}

}  // namespace

bool results_are_whole(const Folder& folder, const Catalog& catalog, const Settings& settings) {
  if (!folder.has_results()) return false;
  const std::optional<MergeRecord> outcome = recorded_merge(folder.manifest());
  if (!outcome) return false;
  if (outcome->results_hash.empty()) {
    return unhashed_results_are_whole(folder, catalog, settings, outcome->failures);
  }
  return outcome->results_hash == commands::hash_text(commands::hash_of_file(folder.results())) &&
         outcome->failures_hash == commands::hash_text(commands::hash_of_file(folder.failures()));
}

}  // namespace emmsp::batch
