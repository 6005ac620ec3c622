// Sums whose order is the same on every backend: eight interleaved partial sums, added pairwise,
// then the terms left over. A CPU keeps the eight in vector lanes, a GPU thread in registers.
// So all builds with fused multiply-add agree to the bit.
#pragma once

#include "device/lanes.hpp"

namespace emmsp::device {

template <class Value, int count>
struct Sums {
  Value of[count] = {};
};

/// `add(index, sums)` adds the terms at `index` to `sums.of[0]` ... `sums.of[count - 1]`. It is
/// called with Lanes<double> and with double, and reads its values with `load_like`.
template <int count, class Add>
KOKKOS_FORCEINLINE_FUNCTION Sums<double, count> ordered_sums(int length, const Add& add) {
  constexpr int ways = 8;
  constexpr int width = lane_count<double>;
  Sums<Lanes<double>, count> partial[ways / width];
  int index = 0;
  for (; index + ways <= length; index += ways) {
    EMMSP_UNROLL
    for (int part = 0; part < ways / width; ++part) add(index + part * width, partial[part]);
  }

  Sums<double, count> total;
  EMMSP_UNROLL
  for (int sum = 0; sum < count; ++sum) {
    const auto way = [&](int i) { return lane(partial[i / width].of[sum], i % width); };
    total.of[sum] =
        ((way(0) + way(4)) + (way(2) + way(6))) + ((way(1) + way(5)) + (way(3) + way(7)));
  }
  for (; index < length; ++index) add(index, total);
  return total;
}

template <class Value, int count>
KOKKOS_FORCEINLINE_FUNCTION Value load_like(const Sums<Value, count>& /*sums*/,
                                            const double* address) {
  return load_as<Value>(address);
}

}  // namespace emmsp::device
