// A journal: the series that one process finished, as checksummed records. Only that process ever
// writes to it, since NFS cannot append from several hosts.
//
// Its name is shard-I-of-N.rank-R-of-K.LAUNCH.open, and ends in .done once that process has
// finished. The first line is "emmsp-journal 2". Each record is then a line "KIND BYTES XXH64" and
// a body of that length and hash. Readers skip kinds that they do not know, and stop at the first
// record that is not whole. The kinds are:
//
//   batch   The first record: a hash of the manifest's options and inputs. Format 1 lacks it, so
//           the journals of two folders of that format cannot be told apart.
//   worker  A JSON object that describes the process.
//   series  A line with the microseconds since the last record. Then for each series a line
//           "INPUT POSITION ok|failed BYTES", counting from 0, and that many bytes of its rows in
//           the results or in failures.csv. A series' result counts before any failure of it.
//           figures.hpp says what precedes the rows in a backtest and with --totals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "batch/base/shard.hpp"
#include "core/stopwatch.hpp"
#include "report/output.hpp"

namespace emmsp::batch {

/// The parts of a journal's file name. They say who wrote it and whether that process finished, so
/// listing the folder is enough to tell whether the whole batch has.
struct JournalName {
  Shard shard;
  int rank = 0;
  int ranks = 1;       ///< How many ranks of the launch have work.
  std::string launch;  ///< Random, and shared by the ranks that were started together.
  bool is_done = false;

  static std::optional<JournalName> parse(std::string_view file_name);
  [[nodiscard]] std::string file_name() const;

  /// For logs, such as "shard 0/4 rank 1".
  [[nodiscard]] std::string text() const;
};

struct JournalFile {
  std::string folder;
  JournalName name;

  [[nodiscard]] std::string path() const { return folder + '/' + name.file_name(); }

  /// Opens the file, even if its writer has finished and renamed it meanwhile.
  [[nodiscard]] std::ifstream open() const;
};

/// What ties a journal to its folder's manifest.
struct BatchIdentity {
  std::string fingerprint;  ///< A hash of the options and the inputs.
  /// Journals of format 1 have no fingerprint. Only a manifest of format 1 can have such journals.
  bool allows_unmarked = false;
};

/// One finished series.
struct JournalEntry {
  std::size_t input = 0;
  std::size_t position = 0;  ///< Among its input's series.
  bool failed = false;
  std::string_view rows;  ///< Its lines in forecasts.csv, or in failures.csv if it failed.
};

class JournalWriter {
 public:
  /// `worker` describes this process, in JSON.
  JournalWriter(const std::string& folder, const JournalName& name, const std::string& fingerprint,
                const std::string& worker);

  [[nodiscard]] const JournalName& name() const { return file_.name; }

  void add(const JournalEntry& entry);

  /// Puts what was added on the disk as one record, and returns its size.
  std::size_t flush();

  /// Marks the journal as done.
  void finish();

 private:
  void write_record(std::string_view kind, const std::string& body);

  JournalFile file_;
  report::Output output_;
  std::string entries_;
  Stopwatch since_record_;
};

struct JournalSummary {
  JournalName name;
  std::string worker{};  ///< Empty if even the first record is torn.
  std::size_t series = 0;
  double seconds = 0;
};

[[noreturn]] void refuse_foreign_journal(const std::string& path);

/// Throws Error if another batch, or a later release, wrote the journal. It reads only the start.
void require_own_journal(const JournalFile& file, const BatchIdentity& batch);

/// Calls `found(entry, offset of its rows)` for all entries before the first record that is torn
/// or damaged. Throws Error as require_own_journal does.
JournalSummary read_journal(const JournalFile& file, const BatchIdentity& batch,
                            const std::function<void(const JournalEntry&, std::uint64_t)>& found);

}  // namespace emmsp::batch
