// Describes a route by time = latency + bytes / peak.
#pragma once

#include <span>

namespace emmsp::bench {

struct CopyTime {
  double bytes = 0;
  double seconds = 0;

  [[nodiscard]] double rate() const { return bytes / seconds; }
};

struct LinkFit {
  double latency = 0;     ///< Seconds.
  double peak = 0;        ///< Bytes a second. No measured rate is higher.
  double half_bytes = 0;  ///< Where the measured rate first reaches half the peak; NaN if nowhere.
  double fastest_bytes = 0;  ///< The size with the highest measured rate.
};

/// Takes at least one time, in ascending size.
LinkFit fit_link(std::span<const CopyTime> times);

}  // namespace emmsp::bench
