// The folder of a batch. It takes no locks, which NFS and Lustre mounts may lack, and which a
// killed process would leave behind.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "batch/store/journal.hpp"
#include "batch/store/manifest.hpp"

namespace emmsp::batch {

class Folder {
 public:
  explicit Folder(const std::string& path) : path_(path) {}

  [[nodiscard]] std::string manifest() const { return path_ / "manifest.json"; }
  [[nodiscard]] std::string forecasts() const { return path_ / "forecasts.csv"; }
  [[nodiscard]] std::string failures() const { return path_ / "failures.csv"; }
  [[nodiscard]] std::string journal_folder() const { return path_ / "journal"; }

  /// Throws Error if only --resume would let `shard` work here.
  void require_unused(Shard shard) const;

  /// Sets up a new folder, or checks that `shard` may work in this one. Throws Error if not.
  void enter(const Order& order, Shard shard, bool resume) const;

  /// Sorted by name.
  [[nodiscard]] std::vector<JournalFile> journals() const;

  /// The journals that may hold some of a shard's series: its own, and all that were written when
  /// the batch was divided into another number of shards.
  [[nodiscard]] std::vector<JournalFile> journals_touching(Shard shard) const;

  /// Whether each of `shards` shards has had a launch in which all ranks finished.
  [[nodiscard]] bool all_finished(int shards) const;

  [[nodiscard]] bool has_forecasts() const;

  /// Removes the temporary files that killed processes left behind.
  void sweep() const;

 private:
  void require_own_files(Shard shard) const;

  std::filesystem::path path_;
};

}  // namespace emmsp::batch
