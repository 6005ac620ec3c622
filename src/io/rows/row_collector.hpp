// What every layout does with its timed rows besides storing them.
#pragma once

#include <cstddef>

#include "grid/coverage.hpp"
#include "grid/row_merger.hpp"
#include "io/rows/parsed_file.hpp"

namespace emmsp::io {

class RowCollector {
 public:
  explicit RowCollector(ParsedFile& parsed)
      : parsed_(parsed),
        survey_(parsed.options, !parsed.columns.times_are_numbers),
        merger_(parsed.columns, parsed.options) {}

  /// Whether see() needs the rows of all series, wanted or not, for a batch's shards to agree.
  [[nodiscard]] bool sees_all() const { return survey_.is_needed(); }

  void see(std::size_t id, const calendar::ParsedTime& time, std::size_t line, bool has_value) {
    survey_.add(id, time.local, time.zone, line, has_value);
  }

  /// Call between rows. With --agg it keeps the columns as short as the series.
  void merge_now_and_then() {
    if (parsed_.columns.times.size() < merged_rows_ + 4096) return;
    merger_.merge();
    merged_rows_ = parsed_.columns.times.size();
  }

  void finish() {
    parsed_.coverage = survey_.finish();
    for (Message& note : merger_.finish(parsed_.coverage && parsed_.coverage->are_records))
      parsed_.notes.push_back(std::move(note));
  }

 private:
  ParsedFile& parsed_;
  grid::CoverageSurvey survey_;
  grid::RowMerger merger_;
  std::size_t merged_rows_ = 0;
};

}  // namespace emmsp::io
