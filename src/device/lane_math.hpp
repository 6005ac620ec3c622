// The logarithm and the exponential of all lanes at once, to single precision. The C library takes
// one value a call, which on a CPU would cost more than all the work around it.
#pragma once

#include <cmath>
#include <cstdint>

#include "device/lanes.hpp"

namespace emmsp::device {

inline constexpr int float_mantissa_bits = 23;

/// For positive, normal numbers.
KOKKOS_FORCEINLINE_FUNCTION Lanes<float> logarithm(const Lanes<float>& value) {
  using Bits = Lanes<std::int32_t>;
  // value = near_one × 2^power, where near_one lies between √½ and √2.
  const Bits bits = bits_as<Bits>(value);
  const Bits power = (bits - bits_as<std::int32_t>(0.70710678F)) >> float_mantissa_bits;
  const auto near_one = bits_as<Lanes<float>>(bits - power * (1 << float_mantissa_bits));
  // log((1 + s) / (1 - s)) = 2 (s + s³/3 + s⁵/5 + …)
  const Lanes<float> s = (near_one - 1) / (near_one + 1);
  const Lanes<float> q = s * s;
  const Lanes<float> series = 2 + q * (2.0F / 3 + q * (2.0F / 5 + q * (2.0F / 7 + q * (2.0F / 9))));
  const auto powers = lanes_from<float>([&](int i) { return static_cast<float>(lane(power, i)); });
  return powers * 0.69314718F + s * series;
}

/// For numbers up to 80. Those below -80 count as -80.
KOKKOS_FORCEINLINE_FUNCTION Lanes<float> exponential(const Lanes<float>& value) {
  using Bits = Lanes<std::int32_t>;
  // Adding this rounds to a whole number, which the sum's low bits then hold.
  constexpr float rounder = 0x1.8p23F;
  const Lanes<float> bounded = larger(value, splat(-80.0F));
  const Lanes<float> rounded = bounded * 1.44269504F + rounder;
  const Lanes<float> powers = rounded - rounder;
  // The logarithm of 2 comes in two parts, and the first has so few bits that its product is exact.
  const Lanes<float> rest = (bounded - powers * 0.693359375F) + powers * 2.12194440e-4F;
  Lanes<float> series = splat(1.0F);
  EMMSP_UNROLL
  for (int term = 7; term > 0; --term)
    series = 1 + series * (rest * (1.0F / static_cast<float>(term)));
  const Bits power = bits_as<Bits>(rounded) - bits_as<std::int32_t>(rounder);
  return bits_as<Lanes<float>>(bits_as<Bits>(series) + power * (1 << float_mantissa_bits));
}

}  // namespace emmsp::device
