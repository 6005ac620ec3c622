// A team sieves one segment at a time: it stamps on the smallest primes, crosses off the others,
// and counts the bits left clear. Only that count leaves scratch. See sieve_plan.hpp for the
// layout.
#include "bench/primes/sieve.hpp"

#include <algorithm>

#include "bench/harness/arrays.hpp"
#include "bench/primes/sieve_plan.hpp"
#include "bench/primes/sieve_segment.hpp"
#include "device/space.hpp"

namespace emmsp::bench {
namespace sieve {

struct SieveKernel {
  device::Array<const int> columns;
  device::Array<const Stencil> stencils;
  device::Array<const std::uint8_t> stencil_bytes;
  device::Array<const SievingPrime> primes;
  std::uint64_t listed_up_to;
  std::uint64_t limit;
  int segment_blocks;
  int dense_primes;
  int first_segment = 0;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int scratch_words() const {
    return (segment_blocks * block_cells + spare_cells) * cell_bits / 64;
  }

  KOKKOS_INLINE_FUNCTION void stamp(const device::Team& team, const Segment segment) const {
    const auto* marks = reinterpret_cast<const SieveCell*>(stencil_bytes.data());
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, segment_blocks), [&](int block) {
      SieveCell* __restrict__ cells = segment.cells + block * block_cells;
      const auto lanes = Kokkos::ThreadVectorRange(team, int{block_cells});
      Kokkos::parallel_for(lanes, [&](int i) { cells[i] = 0; });
      for (int s = 0; s < stencils.extent_int(0); ++s) {
        const SieveCell* __restrict__ stencil =
            marks + stencils(s).first_cell +
            position(stencils(s).start, segment.column, segment.index * segment_blocks + block);
        Kokkos::parallel_for(lanes, [&](int i) { cells[i] |= stencil[i]; });
      }
    });
  }

  /// Every cell_bits-th multiple falls on the same bit of a cell, so a run keeps one mask.
  KOKKOS_INLINE_FUNCTION void cross_off_dense(const device::Team& team, const Segment segment,
                                              int end) const {
    const SievingPrime* table = primes.data();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, end), [&](int i) {
      const std::uint32_t prime = table[i].first_bit.modulus;
      const std::uint32_t first = position(table[i].first_bit, segment.column, segment.index);
      const int sure_hits = table[i].sure_hits;
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, int{cell_bits}), [&](int run) {
        const std::uint32_t bit = first + run * prime;
        const auto mask = static_cast<SieveCell>(1U << (bit % cell_bits));
        std::size_t cell = bit / cell_bits;
        int hits = sure_hits;
        for (; hits >= 4; hits -= 4) {
          EMMSP_UNROLL
          for (int hit = 0; hit < 4; ++hit, cell += prime) segment.mark(cell, mask);
        }
        for (; hits > 0; --hits, cell += prime) segment.mark(cell, mask);
        segment.mark_if_inside(cell, mask, prime);
      });
    });
  }

  KOKKOS_INLINE_FUNCTION void cross_off_sparse(const device::Team& team, const Segment segment,
                                               int begin, int end) const {
    const SievingPrime* table = primes.data();
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, begin, end), [&](int i) {
      const std::uint32_t prime = table[i].first_bit.modulus;
      std::uint32_t bit = position(table[i].first_bit, segment.column, segment.index);
      const auto mask = [&] { return static_cast<SieveCell>(1U << (bit % cell_bits)); };
      for (int hit = table[i].sure_hits; hit > 0; --hit, bit += prime) {
        segment.mark(bit / cell_bits, mask());
      }
      segment.mark_if_inside(bit / cell_bits, mask(), prime);
    });
  }

  /// How many of `primes` have a square below the segment's end.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int primes_needed(const Segment& segment) const {
    const std::uint64_t end = std::uint64_t{segment.index + 1} * segment.size * cell_bits * wheel;
    int low = 0;
    for (int high = primes.extent_int(0); low < high;) {
      const int middle = (low + high) / 2;
      const std::uint64_t prime = primes(middle).first_bit.modulus;
      if (prime * prime < end) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// The listed primes have crossed themselves off or not, so the count starts above them.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int count_clear(const device::Team& team,
                                                       const Segment& segment,
                                                       const Words& words) const {
    const std::int64_t begin = segment.bits_up_to(listed_up_to);
    const std::int64_t end = segment.bits_up_to(limit);
    int count = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamVectorRange(team, static_cast<int>(segment.size * cell_bits / 64)),
        [&](int i, int& sum) {
          sum += count_bits(~words(i) & lowest_bits(end - 64 * i) & ~lowest_bits(begin - 64 * i));
        },
        count);
    return count;
  }

  KOKKOS_INLINE_FUNCTION void operator()(const device::Team& team, std::uint64_t& total) const {
    const Words words(team.team_scratch(0), scratch_words());
    const int column_count = columns.extent_int(0);
    const Segment segment{
        reinterpret_cast<SieveCell*>(words.data()),
        static_cast<std::uint32_t>(segment_blocks * block_cells),
        static_cast<std::uint32_t>(columns(team.league_rank() % column_count)),
        static_cast<std::uint32_t>(first_segment + team.league_rank() / column_count)};
    const int needed = primes_needed(segment);
    const int dense = needed < dense_primes ? needed : dense_primes;

    stamp(team, segment);
    team.team_barrier();
    cross_off_dense(team, segment, dense);
    cross_off_sparse(team, segment, dense, needed);
    team.team_barrier();
    const int count = count_clear(team, segment, words);
    Kokkos::single(Kokkos::PerTeam(team), [&] { total += count; });
    team.team_barrier();  // The team's next segment reuses the scratch.
  }
};

constexpr int threads = device::is_gpu ? 8 : 1;
constexpr int lanes = device::is_gpu ? cell_bits : 1;
using Policy =
    device::TeamsWith<Kokkos::Schedule<Kokkos::Dynamic>, Kokkos::LaunchBounds<threads * lanes, 1>>;

// A short launch keeps the league within an int, and a desktop GPU's watchdog quiet.
constexpr int segments_per_launch = 64;

/// A segment should also fit a CPU's first cache, and leave room for several teams on a GPU.
int segment_bytes_allowed() {
  const int scratch = Policy(1, threads, lanes).scratch_size_max(0);
  return std::min(scratch, 32 << 10) - sieve_block_bytes;  // The spare cells take part of a block.
}

}  // namespace sieve

std::uint64_t count_primes_by_sieve(std::uint64_t limit, int most_segment_bytes) {
  const SievePlan plan =
      plan_sieve(limit, std::min(most_segment_bytes, sieve::segment_bytes_allowed()),
                 sizeof(sieve::SieveCell));
  sieve::SieveKernel kernel{to_device("emmsp::bench::sieve_columns", plan.columns),
                            to_device("emmsp::bench::sieve_stencils", plan.stencils),
                            to_device("emmsp::bench::sieve_stencil_bytes", plan.stencil_bytes),
                            to_device("emmsp::bench::sieve_primes", plan.primes),
                            plan.listed_up_to,
                            limit,
                            plan.segment_blocks,
                            plan.dense_primes};
  const auto scratch = Kokkos::PerTeam(sieve::Words::shmem_size(kernel.scratch_words()));

  std::uint64_t total = plan.listed;
  for (; kernel.first_segment < plan.segments; kernel.first_segment += sieve::segments_per_launch) {
    const int segments = std::min(sieve::segments_per_launch, plan.segments - kernel.first_segment);
    sieve::Policy teams(segments * kernel.columns.extent_int(0), sieve::threads, sieve::lanes);
    std::uint64_t count = 0;
    Kokkos::parallel_reduce("emmsp::bench::sieve", teams.set_scratch_size(0, scratch), kernel,
                            count);
    total += count;
  }
  return total;
}

}  // namespace emmsp::bench
