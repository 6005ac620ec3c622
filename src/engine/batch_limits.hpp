// How much work suits the device at once. Safe to include without Kokkos.
#pragma once

#include <cstddef>

namespace emmsp::engine {

struct BatchLimits {
  std::size_t most_bytes = 0;
  /// A batch is best ended at this size already, once it has so many series.
  std::size_t cached_bytes = 0;
  std::size_t fewest_series = 0;

  [[nodiscard]] bool fills_caches(std::size_t bytes, std::size_t series) const {
    return bytes >= cached_bytes && series >= fewest_series;
  }
};

}  // namespace emmsp::engine
