#include "batch/store/replacement.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emmsp/error.hpp"
#include "report/console.hpp"

namespace emmsp::batch {
namespace {

// Another process may have taken any of these steps already, and whatever stays behind does no
// harm. A folder is removed only if it is empty, so that a user's files in it are safe.
void remove_if_there(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
}

void remove_journals(const std::vector<JournalFile>& journals) {
  for (const JournalFile& journal : journals) remove_if_there(journal.path());
}

std::vector<Folder> begun_replacements(const Folder& own) {
  std::vector<Folder> replacements = own.replacements();
  std::erase_if(replacements, [](const Folder& folder) { return !folder.has_manifest(); });
  return replacements;
}

void note_other_replacements(const Folder& own, const Folder& chosen) {
  for (const Folder& other : begun_replacements(own)) {
    if (other.records() == chosen.records()) continue;
    report::tell_note(
        other.records() +
        " holds an unfinished batch with other inputs or options, which is deleted when this one "
        "is complete. If it belongs to another task of this array, the tasks disagree, and no "
        "results will be written.");
  }
}

/// The manifest moves last, and the batch is the folder's own from then on.
void retire_old_batch(const Folder& own, const Folder& replacement) {
  // Listed before the check, so that none is a new one that another process has moved here.
  const std::vector<JournalFile> old_journals = own.journals();
  if (!replacement.has_manifest()) return;
  remove_journals(old_journals);
  for (const std::string& path : own.merged_files()) {
    if (path != replacement.results() && path != replacement.failures()) remove_if_there(path);
  }
  std::error_code error;
  std::filesystem::rename(replacement.manifest(), own.manifest(), error);
  if (!error || !replacement.has_manifest()) return;
  throw Error(Error::Kind::system,
              fmt::format("cannot replace {}: {}.", own.manifest(), error.message()));
}

}  // namespace

void require_replaceable(const Folder& own) {
  std::vector<std::string> unclaimed{own.results(), own.failures()};
  std::erase_if(unclaimed, [](const std::string& path) { return !std::filesystem::exists(path); });
  // A replacement that was killed may have merged, and not yet have taken over.
  std::vector<Folder> batches = begun_replacements(own);
  batches.push_back(own);
  for (const Folder& batch : batches) {
    for (const std::string& path : batch.merged_files()) std::erase(unclaimed, path);
  }
  if (unclaimed.empty()) return;
  throw Error(Error::Kind::data, unclaimed.front() +
                                     " is not a result of this folder's batch, so --overwrite will "
                                     "not replace it. Move it away, or choose another --out.");
}

Folder choose_folder(const Folder& own, const BatchSpec& spec, const OpenMode& mode) {
  const std::string fingerprint = fingerprint_of(spec);
  Folder replacement = own.replacement(fingerprint);
  if (!replacement.has_manifest() || !(mode.resume || mode.overwrite)) {
    if (!mode.overwrite) {
      // A first batch may have been begun with --overwrite. Entering it gives the usual refusals.
      const std::vector<Folder> begun = begun_replacements(own);
      if (own.has_manifest() || begun.empty()) return own;
      return replacement.has_manifest() ? replacement : begun.front();
    }
    if (mode.resume && own.holds(fingerprint)) return own;
  }
  require_replaceable(own);
  note_other_replacements(own, replacement);
  if (!mode.resume) remove_journals(replacement.journals_touching(mode.shard));
  return replacement;
}

void discard(const Folder& replacement) {
  remove_journals(replacement.journals());
  if (!std::filesystem::is_symlink(replacement.journal_folder()))
    remove_if_there(replacement.journal_folder());
  remove_if_there(replacement.manifest());
  replacement.sweep();
  remove_if_there(replacement.records());
}

void take_over(const Folder& replacement) {
  const Folder own = replacement.own();
  retire_old_batch(own, replacement);
  std::error_code ignored;  // A merged batch does not need its journals.
  std::filesystem::create_directory(own.journal_folder(), ignored);
  for (const JournalFile& journal : replacement.journals()) {
    std::filesystem::rename(journal.path(), JournalFile{own.journal_folder(), journal.name}.path(),
                            ignored);
  }
  for (const Folder& folder : own.replacements()) discard(folder);
}

}  // namespace emmsp::batch
