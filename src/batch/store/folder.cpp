#include "batch/store/folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "commands/hash.hpp"
#include "core/words.hpp"
#include "emmsp/error.hpp"

namespace emmsp::batch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view replacement_prefix = "replacement-";

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (!error) return;
  throw Error(
      Error::Kind::system,
      fmt::format("cannot make the folder {}: {}. Choose another --out.", path, error.message()));
}

/// A folder that is not there, or that another process is removing, is empty.
std::set<std::string> names_in(const fs::path& folder) {
  std::error_code error;
  std::set<std::string> names;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    names.insert(entry->path().filename());
  }
  if (error && error != std::errc::no_such_file_or_directory &&
      error != std::errc::not_a_directory) {
    throw Error(Error::Kind::system,
                fmt::format("cannot list {}: {}.", folder.string(), error.message()));
  }
  return names;
}

}  // namespace

Folder Folder::replacement(const std::string& fingerprint) const {
  Folder folder = own();
  folder.records_ /= std::string(replacement_prefix) + fingerprint;
  return folder;
}

std::vector<Folder> Folder::replacements() const {
  std::vector<Folder> folders;
  for (const std::string& name : names_in(path_)) {
    std::string_view rest = name;
    if (take_prefix(rest, replacement_prefix) && rest.size() == commands::hash_text(0).size() &&
        rest.find_first_not_of("0123456789abcdef") == std::string_view::npos &&
        fs::is_directory(fs::symlink_status(path_ / name))) {
      folders.push_back(replacement(std::string(rest)));
    }
  }
  return folders;
}

void Folder::enter(const BatchSpec& spec, Shard shard, bool resume) const {
  make_folder(records_);
  // Another shard may be starting right now. It writes the manifest before any result, so checking
  // in the opposite order never mistakes its files for results without a manifest.
  const bool is_used =
      !is_replacement() && (has_results() || fs::exists(failures()) || !journals().empty());
  const bool is_begun = has_manifest();
  if (is_used && !is_begun) {
    throw Error(Error::Kind::data, path_.string() +
                                       " holds results, but no manifest to resume them from. "
                                       "Choose another --out.");
  }
  if (is_begun || !create_manifest(manifest(), spec)) {
    if (!resume) require_unused(shard);
    require_same_spec(manifest(), spec);
    require_own_files(shard);
  }
  make_folder(journal_folder());
}

void Folder::require_own_files(Shard shard) const {
  // The merge checks the other shards' journals, so that not every task of an array opens them all.
  const BatchIdentity batch = recorded_identity(manifest());
  for (const JournalFile& file : journals_touching(shard)) require_own_journal(file, batch);
  if (has_results() && !recorded_merge(manifest()) && journals().empty()) {
    throw Error(Error::Kind::data, results() +
                                       " belongs to another batch than the folder's manifest. Move "
                                       "it away, or choose another --out.");
  }
}

void Folder::require_unused(Shard shard) const {
  if (!has_manifest()) return;
  // The shards of one array share the folder, so each may enter it once without --resume.
  if (recorded_shards(manifest()) == shard.count && shard.count > 1 && !has_results() &&
      journals_touching(shard).empty()) {
    return;
  }
  throw Error(Error::Kind::data, path_.string() +
                                     " has been used for a batch. Add --resume to continue it or "
                                     "--overwrite to replace it, or choose another --out.");
}

std::vector<JournalFile> Folder::journals() const {
  std::vector<JournalFile> files;
  for (const std::string& file_name : names_in(journal_folder())) {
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

bool Folder::has_manifest() const { return fs::exists(manifest()); }

bool Folder::holds(const std::string& fingerprint) const {
  return has_manifest() && recorded_identity(manifest()).fingerprint == fingerprint;
}

bool Folder::has_results() const {
  return fs::exists(results()) && (!is_replacement() || !merged_files().empty());
}

std::vector<std::string> Folder::merged_files() const {
  if (!has_manifest() || !recorded_merge(manifest())) return {};
  return {path_ / recorded_results_name(manifest()), failures()};
}

void Folder::sweep() const {
  std::error_code ignored;
  for (const std::string& name : names_in(records_)) {
    if (report::is_temporary_name(name)) fs::remove(records_ / name, ignored);
  }
}

}  // namespace emmsp::batch
