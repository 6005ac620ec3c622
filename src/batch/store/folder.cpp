#include "batch/store/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "emmsp/error.hpp"

namespace emmsp::batch {
namespace {

namespace fs = std::filesystem;

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (!error) return;
  throw Error(
      Error::Kind::system,
      fmt::format("cannot make the folder {}: {}. Choose another --out.", path, error.message()));
}

}  // namespace

void Folder::enter(const Order& order, Shard shard, bool resume) const {
  make_folder(path_);
  // Another shard may be starting right now. It writes the manifest before any result, so checking
  // in the opposite order never mistakes its files for results without a manifest.
  const bool has_results = has_forecasts() || fs::exists(failures()) || !journals().empty();
  const bool has_manifest = fs::exists(manifest());
  if (has_results && !has_manifest) {
    throw Error(Error::Kind::data, path_.string() +
                                       " holds results, but no manifest to resume them from. "
                                       "Choose another --out.");
  }
  if (has_manifest || !create_manifest(manifest(), order)) {
    if (!resume) require_unused(shard);
    require_same_order(manifest(), order);
    require_own_files(shard);
  }
  make_folder(journal_folder());
}

void Folder::require_own_files(Shard shard) const {
  // The merge checks the other shards' journals, so that not every task of an array opens them all.
  const BatchIdentity batch = recorded_identity(manifest());
  for (const JournalFile& file : journals_touching(shard)) require_own_journal(file, batch);
  if (has_forecasts() && !recorded_outcome(manifest()) && journals().empty()) {
    throw Error(Error::Kind::data, forecasts() +
                                       " belongs to another batch than the folder's manifest. Move "
                                       "it away, or choose another --out.");
  }
}

void Folder::require_unused(Shard shard) const {
  if (!fs::exists(manifest())) return;
  // The shards of one array share the folder, so each may enter it once without --resume.
  if (recorded_shards(manifest()) == shard.count && shard.count > 1 && !has_forecasts() &&
      journals_touching(shard).empty()) {
    return;
  }
  throw Error(
      Error::Kind::data,
      path_.string() +
          " has been used for a batch. Add --resume to go on with it, or choose another --out.");
}

std::vector<JournalFile> Folder::journals() const {
  if (!fs::exists(journal_folder())) return {};
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(journal_folder())) {
    names.insert(entry.path().filename());
  }
  std::vector<JournalFile> files;
  for (const std::string& file_name : names) {
    if (const auto name = JournalName::parse(file_name)) files.push_back({journal_folder(), *name});
  }
  return files;
}

std::vector<JournalFile> Folder::journals_touching(Shard shard) const {
  std::vector<JournalFile> files = journals();
  std::erase_if(files, [&](const JournalFile& file) {
    return file.name.shard.count == shard.count && file.name.shard.index != shard.index;
  });
  return files;
}

bool Folder::all_finished(int shards) const {
  std::map<std::string, int> ranks_done;
  std::set<int> shards_done;
  for (const JournalFile& file : journals()) {
    const JournalName& name = file.name;
    if (!name.is_done || name.shard.count != shards) continue;
    if (++ranks_done[name.launch] == name.ranks) shards_done.insert(name.shard.index);
  }
  return std::ssize(shards_done) == shards;
}

bool Folder::has_forecasts() const { return fs::exists(forecasts()); }

void Folder::sweep() const {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(path_, ignored)) {
    if (report::is_temporary_name(entry.path().filename())) fs::remove(entry.path(), ignored);
  }
}

}  // namespace emmsp::batch
