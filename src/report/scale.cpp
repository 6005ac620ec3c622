#include "report/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace emmsp::report {
namespace {

// Leaves room to subtract two values and add margins without overflow.
constexpr double largest_shown = 1e307;

std::string with_thousands(double value, int decimals) {
  std::string digits = fmt::format("{:.{}f}", std::abs(value), decimals);
  const auto whole = static_cast<int>(std::min(digits.find('.'), digits.size()));
  for (int at = whole - 3; at > 0; at -= 3) digits.insert(at, 1, ',');
  return value < 0 ? "-" + digits : digits;
}

int decade(double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); }

// Enough digits to tell a tick from its neighbours, `step` away.
std::string tick_label(double value, double step) {
  if (value == 0) return "0";
  if (std::abs(value) < 1e7 && step >= 1e-5)
    return with_thousands(value, std::max(0, -decade(step)));
  return fmt::format("{:.{}g}", value,
                     std::clamp(decade(std::abs(value)) - decade(step) + 1, 1, 16));
}

}  // namespace

std::string short_number(double value) {
  if (!std::isfinite(value)) return "";
  if (std::abs(value) >= 1e4 && std::abs(value) < 1e13) return with_thousands(value, 0);
  return fmt::format("{:.{}g}", value + 0.0, std::abs(value) >= 100 ? 5 : 4);
}

std::string round_number(double value, double difference) {
  const double size = std::abs(value);
  if (!(size >= 1e-4 && size < 1e13)) return short_number(value);
  int last_digit = decade(size) - 2;
  if (std::isnormal(difference))
    last_digit = std::clamp(decade(std::abs(difference)) - 1, last_digit - 6, last_digit);
  const double unit = std::pow(10.0, last_digit);
  const double rounded = std::round(value / unit) * unit;
  const bool is_whole = std::abs(rounded - std::round(rounded)) < unit / 2;
  return with_thousands(rounded, is_whole ? 0 : std::max(0, -last_digit));
}

bool AxisRange::can_show(double value) const {
  return std::abs(value) < largest_shown && (!log || value > 0);
}

void AxisRange::include(double value) {
  if (!can_show(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

void AxisRange::include(std::span<const double> values) {
  for (const double value : values) include(value);
}

Scale::Scale(const Axis& axis, AxisRange extent, double margin)
    : given_(axis.ticks), least_step_(axis.whole ? 1 : 0) {
  if (extent.low > extent.high) extent.include(1);
  if (axis.from_zero) extent.include(0);
  extent_ = extent;
  low_ = extent.log ? std::log10(extent.low) : extent.low;
  high_ = extent.log ? std::log10(extent.high) : extent.high;
  const double size = std::max(std::abs(low_), std::abs(high_));
  const bool flat = high_ - low_ <= std::max(size * 1e-13, 1e-300);
  const double pad_if_flat = size < 1e-290 || extent.log ? 1 : size / 10;
  const double pad = flat ? pad_if_flat : margin * (high_ - low_);
  if (!axis.from_zero || extent.low != 0) low_ -= pad;
  high_ += pad;
}

double Scale::share(double value) const {
  if (!extent_.can_show(value)) return std::nan("");
  return ((extent_.log ? std::log10(value) : value) - low_) / (high_ - low_);
}

double Scale::value_at(double share) const {
  const double position = low_ + share * (high_ - low_);
  return extent_.log ? std::pow(10.0, position) : position;
}

std::vector<Tick> Scale::ticks(int count) const {
  std::vector<Tick> ticks = !given_.empty()                   ? given_
                            : extent_.log && high_ - low_ > 1 ? log_ticks(count)
                                                              : linear_ticks(count);
  std::erase_if(ticks,
                [&](const Tick& tick) { return !(std::abs(share(tick.at) - 0.5) < 0.5001); });
  return ticks;
}

std::vector<Tick> Scale::linear_ticks(int count) const {
  const double rough = std::max((value_at(1) - value_at(0)) / count, least_step_);
  if (!std::isnormal(rough)) return {};
  const double unit = std::pow(10.0, decade(rough));
  const double ratio = rough / unit;
  const double step = unit * (ratio < 1.5 ? 1 : ratio < 3.3 ? 2 : ratio < 7 ? 5 : 10);
  const double first = std::floor(value_at(0) / step);
  std::vector<Tick> ticks;
  for (int i = 0; i <= 2 * count + 1; ++i) {
    const double at = (first + i) * step;
    ticks.push_back({at, tick_label(at, step)});
  }
  return ticks;
}

std::vector<Tick> Scale::log_ticks(int count) const {
  const double decades = high_ - low_;
  const auto stride = static_cast<int>(std::ceil(decades / (count + 2)));
  std::vector<Tick> ticks;
  for (auto power = static_cast<int>(std::floor(low_)); power <= high_; ++power) {
    if (power % stride != 0) continue;
    for (const int digit : {1, 2, 5}) {
      const double at = digit * std::pow(10.0, power);
      const bool wanted = digit == 1 || 2 * decades < count;
      if (wanted && std::isnormal(at)) ticks.push_back({at, tick_label(at, at)});
    }
  }
  return ticks;
}

}  // namespace emmsp::report
