// How a cell becomes a value, given its column's decimal mark. Threads use it ahead of the parser.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

#include "core/words.hpp"
#include "io/detect/settings.hpp"
#include "io/text/number.hpp"

namespace emmsp::io {

inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// NaN if the cell is missing. Nothing if it is other text, or if it needs the mark and that is 0,
/// for not yet known.
inline std::optional<double> read_number(std::string_view cell, char mark,
                                         const ReadSettings& settings) {
  if (!settings.options.na.empty() && settings.means_missing(cell)) return no_value;
  if (mark == '\0' && mark_evidence(cell) != MarkEvidence::none) return std::nullopt;
  const auto value = parse_number(cell, mark == ',' ? ',' : '.');
  if (!value) return is_missing(cell) ? std::optional(no_value) : std::nullopt;
  const std::vector<double>& sentinels = settings.missing_numbers;
  const bool missing = !std::isfinite(*value) ||
                       std::find(sentinels.begin(), sentinels.end(), *value) != sentinels.end();
  return missing ? no_value : *value;
}

/// A shortcut for read_number(). False if the cell needs that.
[[gnu::always_inline]] inline bool read_usual_number(std::string_view cell, char mark,
                                                     const ReadSettings& settings, double& value) {
  // UTF-8 never holds this byte, so with the mark unknown only whole numbers pass.
  return settings.options.na.empty() &&
         parse_simple_number(cell, mark == '\0' ? '\xff' : mark, value);
}

}  // namespace emmsp::io
