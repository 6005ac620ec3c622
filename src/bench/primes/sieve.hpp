// A segmented, bit-packed wheel sieve whose segment lives in team scratch.
#pragma once

#include <cstdint>
#include <limits>

namespace emmsp::bench {

/// Up to here the sieve's tables stay under 100 MB.
inline constexpr std::uint64_t largest_sieve_limit = 1'000'000'000'000'000;

/// Counts the primes up to and including `limit`. A segment takes as much scratch as a team may
/// have, or `most_segment_bytes` if that is less.
std::uint64_t count_primes_by_sieve(std::uint64_t limit,
                                    int most_segment_bytes = std::numeric_limits<int>::max());

}  // namespace emmsp::bench
