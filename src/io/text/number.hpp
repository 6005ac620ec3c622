// Numbers as people and locales write them.
#pragma once

#include <optional>
#include <string_view>

namespace emmsp::io {

/// Reads a number whose decimal mark is `decimal`, a point or a comma. Thousands may be grouped by
/// the other mark, spaces or apostrophes. Signs of currency and percent are ignored, and a number
/// in brackets is negative. One too large for a double is infinite.
std::optional<double> parse_number(std::string_view text, char decimal);

/// Reads a number with either decimal mark, a point if both fit.
std::optional<double> parse_any_number(std::string_view text);

/// Whether a cell is one of the usual ways to say "no value".
bool is_missing(std::string_view text);

/// What one cell shows about its column's decimal mark.
enum class MarkEvidence { none, point, comma, ambiguous };

MarkEvidence mark_evidence(std::string_view text);

}  // namespace emmsp::io
