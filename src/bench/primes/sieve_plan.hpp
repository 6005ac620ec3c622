// The tables behind the wheel sieve, made once on the host.
//
// Write the numbers in rows of `wheel`. Only 480 columns are coprime to it, and down one column the
// multiples of a prime p lie p rows apart. A segment is a stretch of one column, a bit a row.
#pragma once

#include <cstdint>
#include <vector>

namespace emmsp::bench {

inline constexpr int wheel = 2 * 3 * 5 * 7 * 11;
inline constexpr int wheel_largest_prime = 11;

/// Small primes are stamped onto a segment a block of this many bytes at a time.
inline constexpr int sieve_block_bytes = 1024;

/// Gives (column * a + step * b) mod `modulus` without a division. a and b are held as 64-bit
/// fractions of the modulus, so that the wrap-around of unsigned arithmetic does the reduction.
/// A segment thus needs no state from the one before it, and any team can take any segment.
struct Progression {
  std::uint64_t per_column = 0;
  std::uint64_t per_step = 0;
  std::uint32_t modulus = 0;
};

/// A prime that is crossed off multiple by multiple. A step is a segment.
struct SievingPrime {
  Progression first_bit;  ///< Its modulus is the prime.
  int sure_hits = 0;      ///< A run of its multiples has this many in a segment, or one more.
};

/// The repeating marks of a few small primes. A step is a block, and `start` counts cells.
struct Stencil {
  Progression start;
  int first_cell = 0;  ///< In SievePlan::stencil_bytes. A block's worth follows its period.
};

struct SievePlan {
  std::uint64_t limit = 0;
  std::uint64_t listed_up_to = 0;  ///< Primes up to here were found by the host,
  std::uint64_t listed = 0;        ///< and this is their count.
  int segment_blocks = 0;
  int segments = 0;  ///< In each column.
  std::vector<int> columns;
  std::vector<Stencil> stencils;
  std::vector<std::uint8_t> stencil_bytes;
  std::vector<SievingPrime> primes;
  /// This many of `primes` hit a segment so often that their multiples are split into runs, one
  /// for each bit of a cell. The multiples of each later prime are a single run.
  int dense_primes = 0;
};

/// The primes up to and including `limit`, by Eratosthenes' plain sieve.
std::vector<std::uint32_t> list_primes(std::uint32_t limit);

/// The largest number whose square is at most `number`.
std::uint32_t floor_sqrt(std::uint64_t number);

/// `cell_bytes` is the unit in which the kernel reads and writes a segment.
SievePlan plan_sieve(std::uint64_t limit, int most_segment_bytes, int cell_bytes);

}  // namespace emmsp::bench
