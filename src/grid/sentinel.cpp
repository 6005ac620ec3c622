#include "grid/sentinel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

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

/// It is suspect if the rest are hardly negative at all, or if it lies far outside their range.
bool stands_apart(double extreme, double low, double high) {
  const double distance = std::max(low - extreme, extreme - high);
  return (extreme < 0 && low > extreme / 4) ||
         (2 * distance >= high - low && 10 * distance >= std::abs(extreme));
}

}  // namespace

std::optional<std::string> SentinelWatch::warning(const Vocabulary& words) const {
  const double low = lowest_.value, high = -negated_highest_.value;
  const auto warn = [&](double value, std::size_t count, std::string_view why) {
    return fmt::format("{} occurs {} and {}; if it means a missing value, add {}", value,
                       count_of(count, "time"), why, words.option("na", fmt::format("{}", value)));
  };
  if (low > high) return std::nullopt;
  if (low == high) {
    // A price may well stay at 99.99 or 999.
    if (!is_usual_sentinel(low) || (low > 0 && low < 1000)) return std::nullopt;
    return warn(low, lowest_.count, "is the only value");
  }
  constexpr std::string_view far = "lies far from the other values";
  if (is_usual_sentinel(low) && stands_apart(low, lowest_.next, high))
    return warn(low, lowest_.count, far);
  if (is_usual_sentinel(high) && stands_apart(high, low, -negated_highest_.next))
    return warn(high, negated_highest_.count, far);
  return std::nullopt;
}

std::optional<std::string> sentinel_warning(std::span<const double> values,
                                            const Vocabulary& words) {
  // Nearly every series is cleared by its range, which is quicker to find.
  double low = HUGE_VAL, high = -HUGE_VAL;
  for (const double value : values) low = std::min(low, value), high = std::max(high, value);
  if (!is_usual_sentinel(low) && !is_usual_sentinel(high)) return std::nullopt;
  SentinelWatch watch;
  for (const double value : values) watch.add(value);
  return watch.warning(words);
}

}  // namespace emmsp::grid
