// The folder of a batch. It takes no locks, which NFS and Lustre mounts may lack, and which a
// killed process would leave behind. It relies on these instead:
//
// - Each file has one writer, and is made with O_EXCL, since NFS cannot append from several hosts.
// - The first manifest is made by link(), so one of the shards that start together wins, and the
//   others check its options.
// - A process closes its journal, renames it to .done, and then lists the folder. NFS shows other
//   hosts a file once it is closed, so the later of two finishers sees both journals. A mount with
//   nocto may not, and then one --resume merges.
// - rename() is atomic. Processes that finish together may all merge, and write the same bytes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "batch/store/journal.hpp"
#include "batch/store/manifest.hpp"

namespace emmsp::batch {

class Folder {
 public:
  /// `is_backtest` says which results this launch makes.
  Folder(const std::string& path, bool is_backtest)
      : path_(path), records_(path), is_backtest_(is_backtest) {}

  [[nodiscard]] std::string results() const { return path_ / results_name(is_backtest_); }
  [[nodiscard]] std::string failures() const { return path_ / "failures.csv"; }

  /// Where the manifest and the journals are: the folder itself, or a replacement's subfolder.
  [[nodiscard]] std::string records() const { return records_; }
  [[nodiscard]] std::string manifest() const { return records_ / "manifest.json"; }
  [[nodiscard]] std::string journal_folder() const { return records_ / "journal"; }

  /// The same folder, for a new batch that will replace the one in it (replacement.hpp).
  [[nodiscard]] Folder replacement(const std::string& fingerprint) const;
  [[nodiscard]] std::vector<Folder> replacements() const;
  [[nodiscard]] bool is_replacement() const { return records_ != path_; }
  [[nodiscard]] Folder own() const { return {path_, is_backtest_}; }

  /// Throws Error if only --resume would let `shard` work here.
  void require_unused(Shard shard) const;

  /// Sets up a new folder, or checks that `shard` may work in this one. Throws Error if not.
  void enter(const BatchSpec& spec, Shard shard, bool resume) const;

  /// Sorted by name.
  [[nodiscard]] std::vector<JournalFile> journals() const;

  /// The journals that may hold some of a shard's series: its own, and all that were written when
  /// the batch was divided into another number of shards.
  [[nodiscard]] std::vector<JournalFile> journals_touching(Shard shard) const;

  /// Whether each of `shards` shards has had a launch in which all ranks finished.
  [[nodiscard]] bool all_finished(int shards) const;

  [[nodiscard]] bool has_manifest() const;

  /// Whether the manifest is that batch's.
  [[nodiscard]] bool holds(const std::string& fingerprint) const;

  /// The old batch's results do not count as a replacement's.
  [[nodiscard]] bool has_results() const;

  /// The files that the manifest says a merge has written.
  [[nodiscard]] std::vector<std::string> merged_files() const;

  /// Removes the temporary files that killed processes left behind.
  void sweep() const;

 private:
  void require_own_files(Shard shard) const;

  std::filesystem::path path_;
  std::filesystem::path records_;
  bool is_backtest_;
};

}  // namespace emmsp::batch
