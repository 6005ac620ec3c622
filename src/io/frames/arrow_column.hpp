// A column from Arrow's C stream, as the arrays that a ColumnTable takes. It needs no library.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "core/arrow_abi.hpp"

namespace emmsp::io {

/// A column's distinct cells, numbered in the order in which they first come.
struct CellCodes {
  std::vector<std::int32_t> of_row;      ///< -1 for a null.
  std::vector<std::int64_t> first_rows;  ///< For each number.
};

/// Its calls throw Error if the column's type does not suit them. Their spans last as long as the
/// column does, and view the producer's own memory where that needs no conversion.
class ArrowColumn {
 public:
  /// Takes every record batch of a table that has one column. The caller still releases the stream.
  explicit ArrowColumn(ArrowArrayStream& stream);

  /// Of integers, floats or booleans, with NaN for a null.
  std::span<const double> numbers();

  /// Of dates or timestamps without nulls, in microseconds since 1970. Those in a zone are in UTC.
  std::span<const std::int64_t> stamps();

  /// Of any type that is not nested.
  [[nodiscard]] CellCodes codes() const;

 private:
  /// Whether the values lie in one array of this format, without nulls.
  [[nodiscard]] bool is_one_array_of(std::string_view format) const;

  ArrowOwned<ArrowSchema> table_;
  std::deque<ArrowOwned<ArrowArray>> batches_;
  ArrowSchema schema_{};  ///< This and the chunks are the children of those, which own them.
  std::vector<ArrowArray> chunks_;
  std::size_t rows_ = 0;
  std::vector<double> numbers_;
  std::vector<std::int64_t> stamps_;
};

}  // namespace emmsp::io
