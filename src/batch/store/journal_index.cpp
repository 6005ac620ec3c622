#include "batch/store/journal_index.hpp"

#include <utility>

#include "emmsp/error.hpp"

namespace emmsp::batch {

JournalIndex::JournalIndex(std::vector<JournalFile> journals, const BatchIdentity& batch,
                           const Catalog& catalog)
    : journals_(std::move(journals)), locations_(catalog.size()), missing_(catalog.size()) {
  const std::vector<InputFile>& inputs = catalog.inputs();
  for (int j = 0; j < std::ssize(journals_); ++j) {
    summaries_.push_back(
        read_journal(journals_[j], batch, [&](const JournalEntry& entry, std::uint64_t offset) {
          if (entry.input >= inputs.size() || entry.position >= inputs[entry.input].series.size()) {
            refuse_foreign_journal(journals_[j].path());
          }
          RowsLocation& location = locations_[catalog.first_of(entry.input) + entry.position];
          if (location.is_finished() && (entry.failed || !location.failed)) return;
          if (!location.is_finished()) --missing_;
          location = {j, entry.failed, offset, entry.rows.size()};
        }));
  }
}

void JournalIndex::append_rows(std::size_t series, std::string& out) {
  constexpr std::uint64_t short_gap = 4096;  // Seeking would throw the stream's buffer away.
  const RowsLocation& location = locations_[series];
  const std::uint64_t gap = location.offset - (last_.offset + last_.bytes);
  if (location.journal != last_.journal) stream_ = journals_[location.journal].open();
  if (location.journal == last_.journal && gap < short_gap) {
    stream_.ignore(static_cast<std::streamsize>(gap));
  } else {
    stream_.seekg(static_cast<std::streamoff>(location.offset));
  }
  last_ = location;
  const std::size_t start = out.size();
  out.resize(start + location.bytes);
  if (!stream_.read(out.data() + start, static_cast<std::streamsize>(location.bytes))) {
    throw Error(Error::Kind::system, "cannot read " + journals_[location.journal].path() + ".");
  }
}

}  // namespace emmsp::batch
