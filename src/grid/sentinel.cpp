#include "grid/sentinel.hpp"

#include <fmt/core.h>

#include <array>

#include "core/wording.hpp"

namespace emmsp::grid {
namespace {

/// No measurement is as large as the fill values of netCDF and GRIB.
constexpr double fill_value = 1e20;

/// Prices end in nines too.
bool is_usual_price(double value) { return value == 99.99 || value == 999 || value == 999.99; }

double distance_from(double value, ValueRange others) {
  return std::max(others.low - value, value - others.high);
}

/// It is suspect if the rest are hardly negative at all, or if it lies far outside their range.
bool stands_apart(double value, ValueRange others) {
  const double distance = distance_from(value, others);
  return (value < 0 && others.low > value / 4) ||
         (2 * distance >= others.high - others.low && 10 * distance >= std::abs(value));
}

/// A number that real values often take needs more evidence to count as missing.
bool is_surely_missing(double value, ValueRange others, bool are_amounts) {
  const double size = std::max(std::abs(others.low), std::abs(others.high));
  if (std::abs(value) >= fill_value) return std::abs(value) >= 1000 * size;
  // If the other values are all zeros, or payments written as negatives, the value is taken as
  // real.
  if (others.high == 0) return false;
  // One or two values do not show how high a series may go.
  if (value > 0)
    return !are_amounts && others.count >= 3 && !is_usual_price(value) && value >= 5 * size;
  if (are_amounts) return value <= -999 && -value >= 5 * size;
  const double widths = value <= -999 ? 0 : value == -200 ? 3 : 1;
  const double distance = distance_from(value, others), width = others.high - others.low;
  if (value <= -999 && others.low > value / 2 && distance >= width) return true;
  return others.low > value / 4 && distance >= widths * width;
}

}  // namespace

bool may_be_sentinel(double value) {
  constexpr std::array<double, 16> sizes{99.99,   999,      999.9,      999.99,    9999,  9999.9,
                                         9999.99, 32767,    32768,      65535,     99999, 999999,
                                         9999999, 99999999, 2147483647, 2147483648};
  const double size = std::abs(value);
  return size >= 99 && (value == -99 || value == -99.9 || value == -200 || size >= fill_value ||
                        std::ranges::find(sizes, size) != sizes.end());
}

bool Sentinels::means_missing(double value, ValueRange others) {
  if (options_.keeps_sentinels) return false;
  if (others.low > others.high) {
    if (!is_usual_price(value) && std::abs(value) < fill_value) ++counts_[{Reason::alone, value}];
    return false;
  }
  const bool is_missing = is_surely_missing(value, others, are_amounts_);
  if (is_missing || stands_apart(value, others))
    ++counts_[{is_missing ? Reason::missing : Reason::apart, value}];
  return is_missing;
}

void Sentinels::remove_from(std::span<double> values) {
  // Nearly every series can be ruled out by its lowest and highest value, which are quick to find.
  ValueRange all, others;
  for (const double value : values) all.add(value);
  if (!may_be_sentinel(all.low) && !may_be_sentinel(all.high)) return;
  for (const double value : values) {
    if (!may_be_sentinel(value)) others.add(value);
  }
  for (double& value : values) {
    if (may_be_sentinel(value) && means_missing(value, others)) value = NAN;
  }
}

std::vector<Message> Sentinels::notes() const {
  std::vector<Message> all;
  for (const auto& [key, count] : counts_) {
    const Reason reason = key.first;
    const std::string value = fmt::format("{}", key.second);
    all.emplace_back(
        "{} occurs {} and {}{}", value, count_of(count, "time"),
        reason == Reason::alone ? "is the only value" : "lies far from the other values",
        reason == Reason::missing
            ? ", so it is read as missing; if it is a real value, add {--na none}"
            : Message("; if it means a missing value, add {}", Message::option("na", value)));
  }
  return all;
}

}  // namespace emmsp::grid
