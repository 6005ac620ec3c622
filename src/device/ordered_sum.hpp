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

inline constexpr int sum_ways = 8;

/// `add_eight(index, partial)` adds eight terms to the partial sums, and `add_one(index, sums)`
/// one.
template <int count, class AddEight, class AddOne>
KOKKOS_FORCEINLINE_FUNCTION Sums<double, count> sums_by_eights(int length,
                                                               const AddEight& add_eight,
                                                               const AddOne& add_one) {
  constexpr int width = lane_count<double>;
  Sums<Lanes<double>, count> partial[sum_ways / width];
  int index = 0;
  for (; index + sum_ways <= length; index += sum_ways) add_eight(index, partial);

  Sums<double, count> total;
  EMMSP_UNROLL
  for (int sum = 0; sum < count; ++sum) {
    const auto way = [&](int i) { return lane(partial[i / width].of[sum], i % width); };
    total.of[sum] =
        ((way(0) + way(4)) + (way(2) + way(6))) + ((way(1) + way(5)) + (way(3) + way(7)));
  }
  for (; index < length; ++index) add_one(index, total);
  return total;
}

/// `add(index, sums)` adds the terms at `index` to `sums.of[0]` ... `sums.of[count - 1]`. It is
/// called with Lanes<double> and with double, and reads its values with `load_like`.
template <int count, class Add>
KOKKOS_FORCEINLINE_FUNCTION Sums<double, count> ordered_sums(int length, const Add& add) {
  constexpr int width = lane_count<double>;
  const auto add_eight = [&](int index, auto& partial) {
    EMMSP_UNROLL
    for (int part = 0; part < sum_ways / width; ++part) add(index + part * width, partial[part]);
  };
  return sums_by_eights<count>(length, add_eight, add);
}

template <class Value, int count>
KOKKOS_FORCEINLINE_FUNCTION Value load_like(const Sums<Value, count>& /*sums*/,
                                            const double* address) {
  return load_as<Value>(address);
}

/// The same sums, where `add(index, value, sums)` is handed what lies at `values + index`. When
/// each of a GPU's threads reads a window of its own, the time goes by the reads and not by their
/// size, so they read pairs.
template <int count, class Add>
KOKKOS_FORCEINLINE_FUNCTION Sums<double, count> ordered_sums_over(const double* values, int length,
                                                                  const Add& add) {
  const auto add_one = [&](int i, auto& sums) { add(i, load_like(sums, values + i), sums); };
  if constexpr (is_gpu) {
    const bool is_odd = bits_as<std::uintptr_t>(values) % sizeof(Pair) != 0;
    const auto add_eight = [&](int index, auto& partial) {
      const double* from = values + index;
      const auto* pairs = reinterpret_cast<const Pair*>(from + (is_odd ? 1 : 0));
      const Pair a = pairs[0];
      const Pair b = pairs[1];
      const Pair c = pairs[2];
      Pair d{};
      if (is_odd) {
        d = {from[7], from[0]};
      } else {
        d = pairs[3];
      }
      const auto add_either = [&](int i, double if_even, double if_odd) {
        add(index + i, is_odd ? if_odd : if_even, partial[i]);
      };
      add_either(0, a.first, d.second);
      add_either(1, a.second, a.first);
      add_either(2, b.first, a.second);
      add_either(3, b.second, b.first);
      add_either(4, c.first, b.second);
      add_either(5, c.second, c.first);
      add_either(6, d.first, c.second);
      add_either(7, d.second, d.first);
    };
    return sums_by_eights<count>(length, add_eight, add_one);
  } else {
    return ordered_sums<count>(length, add_one);
  }
}

}  // namespace emmsp::device
