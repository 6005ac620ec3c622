#include "bench/transfer/link_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace emmsp::bench {
namespace {

/// Interpolates the time between measured sizes, which is exact where the model holds.
double size_reaching(std::span<const CopyTime> times, double rate) {
  if (times.front().rate() >= rate) return times.front().bytes;
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i].rate() < rate) continue;
    const double short_by = rate * times[i - 1].seconds - times[i - 1].bytes;
    const double over_by = times[i].bytes - rate * times[i].seconds;
    return std::lerp(times[i - 1].bytes, times[i].bytes, short_by / (short_by + over_by));
  }
  return std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

LinkFit fit_link(std::span<const CopyTime> times) {
  // Least squares through the smallest copy. Left free, the intercept would drown in the noise
  // of copies that take a million times as long.
  const CopyTime& smallest = times.front();
  double squares = 0;
  double products = 0;
  for (const CopyTime& time : times) {
    squares += (time.bytes - smallest.bytes) * (time.bytes - smallest.bytes);
    products += (time.bytes - smallest.bytes) * (time.seconds - smallest.seconds);
  }
  // The largest copies decide the slope. Smaller ones may be faster, as within a CPU's caches.
  const CopyTime& fastest = *std::ranges::max_element(times, {}, &CopyTime::rate);
  const double peak = std::max(products > 0 ? squares / products : 0, fastest.rate());
  const double latency = std::max(0.0, smallest.seconds - smallest.bytes / peak);
  return {latency, peak, size_reaching(times, peak / 2), fastest.bytes};
}

}  // namespace emmsp::bench
