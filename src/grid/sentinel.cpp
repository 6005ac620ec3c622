#include "grid/sentinel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/wording.hpp"

namespace emmsp::grid {
namespace {

bool is_usual_sentinel(double value) {
  constexpr std::array<double, 14> sizes{999,   9999,   99999,      999999,    9999999,
                                         999.9, 9999.9, 999.99,     99.99,     32767,
                                         32768, 65535,  2147483647, 2147483648};
  return value == -99 || value == -99.9 || value == -200 || std::abs(value) >= 1e20 ||
         std::find(sizes.begin(), sizes.end(), std::abs(value)) != sizes.end();
}

struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

/// The lowest and highest of the values other than `left_out`. NaN fails every comparison, so gaps
/// are ignored too.
Range range_without(std::span<const double> values, double left_out) {
  Range range;
  for (const double value : values) {
    if (value < range.low && value != left_out) range.low = value;
    if (value > range.high && value != left_out) range.high = value;
  }
  return range;
}

}  // namespace

std::optional<std::string> sentinel_warning(std::span<const double> values,
                                            const Vocabulary& words) {
  const Range all = range_without(values, std::numeric_limits<double>::infinity());
  for (const double extreme : {all.low, all.high}) {
    if (!std::isfinite(extreme) || !is_usual_sentinel(extreme)) continue;
    const Range rest = range_without(values, extreme);
    if (rest.low > rest.high) continue;
    const double distance = std::max(rest.low - extreme, extreme - rest.high);
    // It is suspect if the rest are hardly negative at all, or if it lies far outside their range.
    const bool only_negative = extreme < 0 && rest.low > extreme / 4;
    if (!only_negative &&
        (2 * distance < rest.high - rest.low || 10 * distance < std::abs(extreme)))
      continue;
    return fmt::format(
        "{} occurs {} and lies far from the other values; if it means a missing value, add {}",
        extreme, count_of(std::count(values.begin(), values.end(), extreme), "time"),
        words.option("na", fmt::format("{}", extreme)));
  }
  return std::nullopt;
}

}  // namespace emmsp::grid
