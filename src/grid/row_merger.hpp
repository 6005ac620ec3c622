// Merges the rows of one id and one step as they arrive, in any order. Millions of records then
// take only the memory of the series that they make.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "grid/columns.hpp"
#include "grid/options.hpp"
#include "grid/sentinel.hpp"
#include "grid/word_tally.hpp"

namespace emmsp::grid {

class RowMerger {
 public:
  /// Does nothing unless the options have an aggregate and the rows have times.
  RowMerger(Columns& columns, const GridOptions& options) : columns_(columns), options_(options) {}

  /// Merges the rows that were appended since the last call, and shortens the columns. A merged row
  /// has the time and number of the earliest of its rows.
  void merge();

  /// Merges the last rows, and gives the notes on what the merged values would hide.
  std::vector<Message> finish(bool are_records);

 private:
  /// Rows with the same key are merged. A stretch of time always lies within one step of the grid.
  struct Key {
    std::int64_t stretch = 0;
    std::uint32_t id = 0;
    calendar::Zone zone;

    bool operator==(const Key&) const = default;
  };

  /// A value such as -999, which waits until all of its series' other values are known.
  struct HeldSentinel {
    double value = 0;
    calendar::Stamp time = 0;
    std::uint32_t target = 0;
    std::uint32_t slot = 0;  ///< Counts the value columns and then the factors.
  };

  [[nodiscard]] std::size_t slots() const {
    return columns_.values.size() + columns_.factors.size();
  }
  NumberColumn& column_at(std::size_t slot);
  [[nodiscard]] Aggregate aggregate_at(std::size_t slot) const;
  [[nodiscard]] Key key_of(std::size_t row) const;
  [[nodiscard]] std::size_t home_of(const Key& key) const;
  void prefetch(std::size_t row) const;
  std::uint32_t& slot_of(const Key& key);
  void grow_table();
  void add_numbers(std::size_t row, std::size_t target);
  void add_word(double word, calendar::Stamp time, std::size_t slot, std::size_t target);

  Columns& columns_;
  const GridOptions& options_;
  std::vector<Key> keys_;  ///< Of the merged rows.
  /// A hash table with linear probing, of a merged row's index plus 1. It needs a sixth of the
  /// memory of std::unordered_map.
  std::vector<std::uint32_t> table_;
  std::size_t empty_cells_ = 0;
  std::vector<HeldSentinel> suspects_;
  std::vector<ValueRange> ranges_;  ///< Of the other values, for each id and slot.
  /// For each merged row and slot that has had different words.
  std::unordered_map<std::size_t, WordTally> tallies_;
};

}  // namespace emmsp::grid
