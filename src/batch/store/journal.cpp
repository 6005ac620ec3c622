#include "batch/store/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iterator>

#include "batch/base/numbers.hpp"
#include "batch/cluster/stop.hpp"
#include "batch/store/versions.hpp"
#include "commands/hash.hpp"

namespace emmsp::batch {
namespace {

constexpr std::string_view journal_magic = "emmsp-journal ";

[[noreturn]] void fail_on_journal(std::string_view verb, const std::string& path) {
  const std::string cause = std::strerror(errno);
  throw Error(Error::Kind::system, fmt::format("cannot {} {}: {}.", verb, path, cause));
}

/// Reads records in turn. Lengths are checked against the file's size, so that a damaged one cannot
/// cause a huge allocation.
class RecordReader {
 public:
  explicit RecordReader(const JournalFile& file) : path_(file.path()), stream_(file.open()) {
    size_ = stream_.seekg(0, std::ios::end).tellg();
    stream_.seekg(0);
    std::string_view line = next_line();
    long version = 0;
    if (take_prefix(line, journal_magic) && take_number(line, version, "")) {
      refuse_newer(path_, version, journal_version, Error::Kind::data);
    } else {
      stream_.setstate(std::ios::failbit);
    }
  }

  bool next() {
    std::string_view line = next_line();
    kind = line.substr(0, line.find(' '));
    std::uint64_t bytes = 0;
    if (!take_prefix(line, kind + ' ') || !take_number(line, bytes, " ")) return false;
    offset = stream_.tellg();
    if (offset > size_ || bytes > size_ - offset) return false;
    body.resize(bytes);
    stream_.read(body.data(), std::ssize(body));
    if (stream_.bad()) fail_on_journal("read", path_);
    return stream_ && line == commands::hash_text(commands::hash_of(body));
  }

  std::string kind;
  std::string body;
  std::uint64_t offset = 0;  ///< Of the body.

 private:
  std::string_view next_line() {
    stream_.getline(line_.data(), line_.size());
    if (stream_.bad()) fail_on_journal("read", path_);
    return stream_.good() ? line_.data() : "";
  }

  std::string path_;
  std::ifstream stream_;
  std::uint64_t size_ = 0;
  std::array<char, 128> line_{};
};

/// Moves to the first record, and checks that it names the batch. False if the record is torn.
bool start_reading(RecordReader& record, const JournalFile& file, const BatchIdentity& batch) {
  if (!record.next()) return false;
  const bool is_own =
      record.kind == "batch" ? record.body == batch.fingerprint + '\n' : batch.allows_unmarked;
  if (!is_own) refuse_foreign_journal(file.path());
  return true;
}

bool take_entry(std::string_view& text, JournalEntry& entry) {
  if (!take_number(text, entry.input, " ") || !take_number(text, entry.position, " ")) return false;
  entry.failed = take_prefix(text, "failed ");
  std::size_t bytes = 0;
  if (!entry.failed && !take_prefix(text, "ok ")) return false;
  if (!take_number(text, bytes, "\n") || bytes > text.size()) return false;
  entry.rows = text.substr(0, bytes);
  text.remove_prefix(bytes);
  return true;
}

}  // namespace

std::optional<JournalName> JournalName::parse(std::string_view file_name) {
  JournalName name;
  std::string_view rest = file_name;
  name.is_done = take_suffix(rest, ".done");
  if ((name.is_done || take_suffix(rest, ".open")) && take_prefix(rest, "shard-") &&
      take_number(rest, name.shard.index, "-of-") &&
      take_number(rest, name.shard.count, ".rank-") && take_number(rest, name.rank, "-of-") &&
      take_number(rest, name.ranks, ".")) {
    name.launch = rest;
    if (name.file_name() == file_name) return name;
  }
  return std::nullopt;
}

std::string JournalName::file_name() const {
  return fmt::format("shard-{}-of-{}.rank-{}-of-{}.{}.{}", shard.index, shard.count, rank, ranks,
                     launch, is_done ? "done" : "open");
}

std::string JournalName::text() const {
  const std::string part =
      shard.count > 1 ? fmt::format("shard {}/{}", shard.index, shard.count) : "batch";
  return ranks > 1 ? fmt::format("{} rank {}", part, rank) : part;
}

std::ifstream JournalFile::open() const {
  JournalFile renamed = *this;
  renamed.name.is_done = true;
  std::ifstream stream(path(), std::ios::binary);
  if (!stream && errno == ENOENT) stream.open(renamed.path(), std::ios::binary);
  if (!stream) fail_on_journal("read", path());
  return stream;
}

JournalWriter::JournalWriter(const std::string& folder, const JournalName& name,
                             const std::string& fingerprint, const std::string& worker)
    : file_{folder, name}, output_(file_.path(), report::Output::InPlace()) {
  const StopBlocker uninterrupted;
  output_.write(fmt::format("{}{}\n", journal_magic, journal_version));
  write_record("batch", fingerprint + '\n');
  write_record("worker", worker + '\n');
}

void JournalWriter::add(const JournalEntry& entry) {
  fmt::format_to(std::back_inserter(entries_), "{} {} {} {}\n", entry.input, entry.position,
                 entry.failed ? "failed" : "ok", entry.rows.size());
  entries_ += entry.rows;
}

std::size_t JournalWriter::flush() {
  entries_.insert(0, fmt::format("{}\n", std::llround(1e6 * since_record_.seconds())));
  since_record_ = {};
  {
    const StopBlocker uninterrupted;
    write_record("series", entries_);
  }
  output_.sync();
  const std::size_t bytes = entries_.size();
  entries_.clear();
  return bytes;
}

void JournalWriter::write_record(std::string_view kind, const std::string& body) {
  output_.write(
      fmt::format("{} {} {}\n", kind, body.size(), commands::hash_text(commands::hash_of(body))));
  output_.write(body);
}

void JournalWriter::finish() {
  // NFS shows other hosts a file's bytes only once it is closed, so the name changes after that.
  output_.close();
  const std::string open_path = file_.path();
  file_.name.is_done = true;
  // If NFS has to resend the request, rename reports a failure although it succeeded.
  if (std::rename(open_path.c_str(), file_.path().c_str()) != 0 && !std::ifstream(file_.path())) {
    fail_on_journal("rename", open_path);
  }
}

void refuse_foreign_journal(const std::string& path) {
  throw Error(Error::Kind::data, path +
                                     " belongs to another batch than the folder's manifest. Remove "
                                     "it, restore the right manifest, or choose another --out.");
}

void require_own_journal(const JournalFile& file, const BatchIdentity& batch) {
  RecordReader record(file);
  start_reading(record, file, batch);
}

JournalSummary read_journal(const JournalFile& file, const BatchIdentity& batch,
                            const std::function<void(const JournalEntry&, std::uint64_t)>& found) {
  JournalSummary summary{file.name};
  RecordReader record(file);
  for (bool is_whole = start_reading(record, file, batch); is_whole; is_whole = record.next()) {
    if (record.kind == "worker") summary.worker = record.body;
    std::string_view rest = record.body;
    std::uint64_t microseconds = 0;
    if (record.kind != "series" || !take_number(rest, microseconds, "\n")) continue;
    summary.seconds += static_cast<double>(microseconds) / 1e6;
    for (JournalEntry entry; take_entry(rest, entry); ++summary.series) {
      found(entry, record.offset + (entry.rows.data() - record.body.data()));
    }
  }
  return summary;
}

}  // namespace emmsp::batch
