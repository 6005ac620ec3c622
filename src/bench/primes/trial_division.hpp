// Counting primes by trial division, arranged in three ways. All try the same divisors on the same
// numbers, in chunks of bounded memory.
#pragma once

#include <cstdint>

namespace emmsp::bench {

inline constexpr std::uint64_t largest_trial_limit = std::uint64_t{1} << 32;

enum class Division {
  flags,     ///< A number a thread; uploads an array it has no use for, and downloads a flag each.
  count,     ///< A number a thread; only the count comes back.
  balanced,  ///< In rounds of divisors. Each round packs its survivors, who all have work left.
};

std::uint64_t count_primes_by_division(std::uint64_t limit, Division way);

/// How many threads step together on this GPU, or the commonest such number on a CPU.
int lockstep_lanes();

/// The share of lanes that wait for a neighbour, if `lanes` threads step together. It is counted
/// from the divisors that each thread tries.
double idle_lane_share(std::uint64_t limit, Division way, int lanes);

}  // namespace emmsp::bench
