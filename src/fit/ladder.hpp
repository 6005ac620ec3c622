#pragma once

#include "device/space.hpp"

namespace emmsp::fit {

/// A logarithmic scale of counts: a rung for each below 2 << bits, then 1 << bits in every octave.
template <int bits>
struct LogScale {
  KOKKOS_FUNCTION static constexpr int rung_below(int count) {
    int octave = 0;
    while (count >> octave >= 2 << bits) ++octave;
    return (octave << bits) + (count >> octave);
  }
  KOKKOS_FUNCTION static constexpr int count_at(int rung) {
    const int octave = rung < 2 << bits ? 0 : (rung >> bits) - 1;
    return (rung - (octave << bits)) << octave;
  }
};

}  // namespace emmsp::fit
