// The bits of one segment of the wheel sieve, as its kernel sees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "bench/primes/sieve_plan.hpp"
#include "device/space.hpp"

namespace emmsp::bench::sieve {

// A GPU's threads share a segment, and their atomics work on words. A CPU thread has a segment to
// itself, and with bytes it needs a quarter as many runs for a dense prime.
using SieveCell = std::conditional_t<device::is_gpu, std::uint32_t, std::uint8_t>;
inline constexpr int cell_bits = 8 * sizeof(SieveCell);
inline constexpr int block_cells = sieve_block_bytes / sizeof(SieveCell);
inline constexpr int spare_cells = 64;

using Word = std::uint64_t;
using Words = device::Scratch<Word>;

KOKKOS_INLINE_FUNCTION std::uint32_t position(const Progression& progression, std::uint32_t column,
                                              std::uint32_t step) {
  const std::uint64_t fraction = column * progression.per_column + step * progression.per_step;
  return static_cast<std::uint32_t>((((fraction >> 32) + 1) * progression.modulus) >> 32);
}

/// Kokkos 3.4 has no popcount. Compilers know this form, and emit the instruction if there is one.
KOKKOS_INLINE_FUNCTION int count_bits(Word word) {
  word -= (word >> 1) & 0x5555555555555555;
  word = (word & 0x3333333333333333) + ((word >> 2) & 0x3333333333333333);
  return static_cast<int>((((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101) >> 56);
}

KOKKOS_INLINE_FUNCTION Word lowest_bits(std::int64_t count) {
  if (count <= 0) return 0;
  return count >= 64 ? ~Word{0} : (Word{1} << count) - 1;
}

/// One team's stretch of a column. A set bit is a composite number.
struct Segment {
  SieveCell* cells;
  std::uint32_t size;  ///< In cells, without the spare ones that follow.
  std::uint32_t column;
  std::uint32_t index;

  KOKKOS_FORCEINLINE_FUNCTION void mark(std::size_t cell, SieveCell mask) const {
    if constexpr (device::is_gpu) {
      Kokkos::atomic_fetch_or(cells + cell, mask);
    } else {
      cells[cell] |= mask;
    }
  }

  /// Whether a run's last hit falls inside is a coin toss, which a CPU would mispredict. So there
  /// a miss goes to a spare cell, and to a different one for each prime lest the writes queue up.
  KOKKOS_FORCEINLINE_FUNCTION void mark_if_inside(std::uint32_t cell, SieveCell mask,
                                                  std::uint32_t prime) const {
    if constexpr (device::is_gpu) {
      if (cell < size) mark(cell, mask);
    } else {
      const std::uint32_t spare = size + prime % spare_cells;
      mark(cell < spare ? cell : spare, mask);
    }
  }

  /// How many of this segment's numbers are at most `number`. It may be negative or past the end.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t bits_up_to(std::uint64_t number) const {
    const auto rows = static_cast<std::int64_t>((number + wheel - column) / wheel);
    return rows - std::int64_t{index} * size * cell_bits;
  }
};

}  // namespace emmsp::bench::sieve
