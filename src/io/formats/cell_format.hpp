// A sheet stores dates, times and codes as numbers, and only a cell's number format tells which.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace emmsp::io {

struct CellFormat {
  enum class Shows : std::uint8_t { number, date, clock, date_and_clock };

  Shows shows = Shows::number;
  std::uint8_t least_digits = 0;  ///< Of a format such as 00000, which keeps a code's zeros.

  /// One of those that ECMA-376 numbers in section 18.8.30, and a workbook does not spell out.
  static CellFormat built_in(int number);
  static CellFormat of_code(std::string_view code);
};

struct NumberSpelling {
  bool counts_from_1904 = false;
  char decimal = '.';
};

/// Rewrites a number as the sheet stores it. A date becomes ISO 8601, and any other number keeps
/// all its digits, however few the sheet shows.
void spell_stored_number(std::string& cell, CellFormat format, NumberSpelling spelling);

/// Replaces the likes of _x000D_, by which a workbook stores characters that XML cannot hold.
void unescape_stored_text(std::string& text);

}  // namespace emmsp::io
