// The parser of a file with a row for each point in time, for run_full_pass(). column_parser.cpp
// reads a row at a time, and has every rule. column_runs.cpp copies a digest's plain rows in bulk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/message.hpp"
#include "io/detect/coarse_rows.hpp"
#include "io/rows/bad_times.hpp"
#include "io/rows/column_digest.hpp"
#include "io/rows/id_index.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/row_collector.hpp"
#include "io/rows/stray_rows.hpp"
#include "io/rows/value_reader.hpp"

namespace emmsp::io {

class ColumnParser {
 public:
  /// Leaves out the rows that `skipped` has.
  ColumnParser(const Table& table, const ColumnRoles& roles, const ReadSettings& settings,
               const Wanted& wanted, const CoarseRows& skipped, ParsedFile& parsed);

  /// Gives the coarse rows that it met.
  CoarseRows run();

  [[nodiscard]] ColumnDigest make_digest() const { return {rules_, values_.known_marks()}; }
  void take(ColumnDigest& digest, Splitter& splitter, Splitter::Place end);
  void finish(const Text& text);

 private:
  /// An id's rows are kept only while it is wanted.
  enum class State : std::uint8_t { wanted, unwanted, spoiled };

  using IdRun = ColumnDigest::IdRun;

  /// Rows of a digest that have been taken, and wait to be copied together with those that follow.
  struct Pending {
    ColumnDigest& digest;
    std::size_t first_line = 0;  ///< The chunk's.
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  bool take_run(const IdRun& run, Pending& pending);
  void see(std::size_t id, const IdRun& run, const Pending& pending);
  void keep(std::size_t id, const IdRun& run, Pending& pending);
  void store(Pending& pending);

  void take_row(Cells cells, std::size_t line);
  [[nodiscard]] bool has_value(Cells cells) const;
  void add_id(std::size_t id, std::size_t line);
  bool skip_undated(Cells cells, std::size_t line, bool has_known_id);
  bool skip_unnumbered(Cells cells, std::size_t line, bool has_known_id);
  void spoil(std::size_t id, CellPlace place, const Message& problem);
  void add_row(std::size_t id, Cells cells, std::size_t line,
               const std::optional<calendar::ParsedTime>& time);
  double read_value(std::size_t id, std::size_t slot, std::string_view cell, std::size_t line);

  /// `slot` counts the value columns and then the factors, which every wanted id needs.
  [[nodiscard]] bool is_wanted(std::size_t id, std::size_t slot) const {
    return slot >= roles_.values.size() || is_wanted_[id * roles_.values.size() + slot] != 0;
  }

  const Table& table_;
  const ColumnRoles& roles_;
  const ReadSettings& settings_;
  const Wanted& wanted_;
  const CoarseRows& skipped_;
  ParsedFile& parsed_;
  RowRules rules_;
  const std::vector<int>& numeric_ = rules_.numeric;
  std::vector<std::vector<double>*> outputs_;  ///< Where the numbers of each go.
  ValueReader values_;
  StrayRows strays_;
  IdIndex ids_;
  RowCollector collector_;
  CoarseRows coarse_;
  std::size_t skipped_rows_ = 0;
  BadTimes bad_times_{table_, roles_.time};
  std::vector<State> states_;            ///< For each id.
  std::vector<std::uint8_t> is_wanted_;  ///< For each id and value column.
  bool has_ids_;
  bool has_time_;
  bool blank_is_gap_;
  std::size_t blank_rows_ = 0;  ///< They become gaps if more data follows.
  std::size_t absent_cells_ = 0;
  std::size_t rows_seen_ = 0;  ///< In the present chunk's runs, as are the wanted ones.
  std::size_t rows_wanted_ = 0;
};

}  // namespace emmsp::io
