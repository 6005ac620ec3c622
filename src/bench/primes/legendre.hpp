// Counts primes without finding them, as an independent check on the kernels.
#pragma once

#include <cstdint>

namespace emmsp::bench {

/// Up to here the count takes seconds, and at most 50 MB.
inline constexpr std::uint64_t largest_legendre_limit = 10'000'000'000'000;

/// Legendre's recurrence, tabulated over the values of limit / k. Time grows as limit^(3/4).
std::uint64_t count_primes_by_legendre(std::uint64_t limit);

}  // namespace emmsp::bench
