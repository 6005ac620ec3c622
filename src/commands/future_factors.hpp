// Puts the rows of --future, or of a scenario's file, on a series' coming points.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "commands/owned_factor.hpp"
#include "io/read.hpp"
#include "io/side/future.hpp"

namespace emmsp::commands {

/// The rows that a file has for the first `points` coming points of series i.
class ComingRows {
 public:
  /// With `spreads`, a series' one row in a file without times serves all points. Throws Error if
  /// the file cannot be matched with the series.
  ComingRows(const io::Data& data, std::size_t i, const io::Future& file, int points,
             bool spreads = false);

  /// Whether any of the points has a row.
  [[nodiscard]] bool has_any() const;

  /// The file's column for factor f, or -1.
  [[nodiscard]] int column_of(std::size_t f) const;

  /// Lengthens factor f to the last point, and replaces its coming values where the file has one.
  /// Throws Error for a cell that does not suit the factor.
  void write(std::size_t f, bool keeps_sentinels, OwnedFactor& factor) const;

  /// Throws Error, naming the missing times, unless the input's own rows or the file's reach the
  /// last point for factor f.
  void require_reach(std::size_t f) const;

 private:
  using Rows = std::vector<std::size_t>;

  [[nodiscard]] double number_at(const Rows& rows, int column) const;
  [[nodiscard]] double word_at(const Rows& rows, int column, OwnedFactor& factor) const;

  const io::Data& data_;
  std::size_t series_;
  const io::Future& future_;
  const io::Future::SeriesRows* group_;
  std::vector<Rows> rows_;  ///< For each point.
  bool reaches_end_ = false;
};

}  // namespace emmsp::commands
