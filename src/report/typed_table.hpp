// Rows whose cells keep their types, for the formats that store them: workbooks and Parquet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace emmsp::report {

/// It is laid out as Arrow's arrays are. Only the members of its type are used.
struct TypedColumn {
  enum class Type { real, integer, text, time };

  std::string name;
  Type type = Type::real;
  std::vector<double> reals{};           ///< One that is not finite is an empty cell.
  std::vector<std::int64_t> integers{};  ///< Or times, in microseconds since 1970.
  std::string characters{};
  std::vector<std::int32_t> text_ends{0};
  bool has_clock = false;  ///< Some of its times are finer than days.
  std::string zone{};      ///< If not empty, the times are in UTC, and are shown in this zone.

  [[nodiscard]] std::string_view text(std::size_t row) const {
    return std::string_view(characters).substr(text_ends[row], text_ends[row + 1] - text_ends[row]);
  }
};

struct TypedTable {
  std::vector<TypedColumn> columns;
  std::size_t rows = 0;

  void clear_rows() {
    rows = 0;
    for (TypedColumn& column : columns) {
      column.reals.clear();
      column.integers.clear();
      column.characters.clear();
      column.text_ends.resize(1);
    }
  }
};

}  // namespace emmsp::report
