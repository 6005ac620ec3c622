// Which series the journals hold, and where.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "batch/plan/catalog.hpp"
#include "batch/store/journal.hpp"

namespace emmsp::batch {

/// Where a series' rows are.
struct RowsLocation {
  int journal = -1;
  bool failed = false;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] bool is_finished() const { return journal >= 0; }
};

class JournalIndex {
 public:
  /// Reads all the journals. If several hold the same series, the first result is used, or
  /// else the first failure.
  JournalIndex(std::vector<JournalFile> journals, const BatchIdentity& batch,
               const Catalog& catalog);

  [[nodiscard]] const RowsLocation& operator[](std::size_t series) const {
    return locations_[series];
  }
  [[nodiscard]] std::size_t missing() const { return missing_; }
  [[nodiscard]] const std::vector<JournalSummary>& summaries() const { return summaries_; }

  /// Appends a finished series' rows. It is quickest in input order.
  void append_rows(std::size_t series, std::string& out);

 private:
  std::vector<JournalFile> journals_;
  std::vector<JournalSummary> summaries_;
  std::vector<RowsLocation> locations_;
  std::size_t missing_;

  // One journal is open at a time, since there may be more of them than a process may open.
  std::ifstream stream_;
  RowsLocation last_;
};

}  // namespace emmsp::batch
