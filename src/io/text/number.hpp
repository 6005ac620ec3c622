// Numbers as people and locales write them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/words.hpp"

namespace emmsp::io {

/// How a spreadsheet's accounting and comma styles write 0. A bare dash is a missing value.
inline constexpr std::string_view padded_dash = " - ";

/// Reads a number whose decimal mark is `decimal`, a point or a comma. Thousands may be grouped by
/// the other mark, spaces or apostrophes. Signs of currency and percent are ignored, and a number
/// in brackets is negative. One too large for a double is infinite.
std::optional<double> parse_number(std::string_view text, char decimal);

/// Its shortcut for most cells, which are like -123.45. False for any other.
[[gnu::always_inline]] inline bool parse_simple_number(std::string_view text, char decimal,
                                                       double& value) {
  // Up to 15 digits and a power of ten are exact as doubles, so the quotient is correctly rounded.
  static constexpr std::array<double, 16> powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  std::size_t at = first;
  std::uint64_t digits = 0;
  for (; at < text.size() && is_digit(text[at]); ++at) digits = 10 * digits + (text[at] - '0');
  const std::size_t whole = at - first;
  if (at < text.size() && text[at] == decimal) ++at;
  const std::size_t fraction = text.size() - at;
  for (; at < text.size() && is_digit(text[at]); ++at) digits = 10 * digits + (text[at] - '0');
  if (at < text.size() || whole == 0 || whole + fraction >= powers.size()) return false;
  const double size = static_cast<double>(static_cast<std::int64_t>(digits)) / powers[fraction];
  value = first == 0 ? size : -size;
  return true;
}

/// Reads a number with either decimal mark, a point if both fit.
std::optional<double> parse_any_number(std::string_view text);

/// Whether a cell is one of the usual ways to say "no value".
bool is_missing(std::string_view text);

/// 1 for TRUE or yes, and 0 for FALSE or no, in several languages.
std::optional<double> read_truth(std::string_view cell);

/// What one cell shows about its column's decimal mark.
enum class MarkEvidence { none, point, comma, ambiguous };

MarkEvidence mark_evidence(std::string_view text);

}  // namespace emmsp::io
