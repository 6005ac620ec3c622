#include "bench/primes/trial_division.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "bench/harness/arrays.hpp"
#include "bench/primes/sieve_plan.hpp"
#include "device/space.hpp"

namespace emmsp::bench {
namespace division {

using Number = std::uint32_t;
using Numbers = device::Array<Number>;
// Larger numbers take longer, so a CPU's threads take work as they come free.
using Loop = Kokkos::RangePolicy<device::Space, Kokkos::Schedule<Kokkos::Dynamic>>;

constexpr std::uint64_t chunk_size = 1 << 24;

/// GPUs have no instruction to divide integers. Multiplying by an odd prime's inverse modulo 2³²
/// maps its multiples, and nothing else, onto their quotients.
struct Divisor {
  Number square;
  Number inverse;
  Number largest_quotient;
};

struct DivisionResult {
  bool survives;
  int tries;
};

/// Tries the odd primes from place `begin` up to place `end`.
struct Tester {
  device::Array<const Divisor> divisors;
  int begin;
  int end;

  KOKKOS_INLINE_FUNCTION DivisionResult operator()(Number number) const {
    if (number < 2 || number % 2 == 0) return {number == 2, 1};
    int i = begin;
    for (; i < end && divisors(i).square <= number; ++i) {
      if (number * divisors(i).inverse <= divisors(i).largest_quotient) {
        return {false, i - begin + 1};
      }
    }
    return {true, i - begin + 1};
  }
};

Tester full_tester(std::uint64_t limit) {
  std::vector<Divisor> divisors;
  for (const Number prime : list_primes(floor_sqrt(limit))) {
    if (prime == 2) continue;
    Number inverse = prime;  // Right to 3 bits, and each of Newton's steps doubles that.
    for (int step = 0; step < 4; ++step) inverse *= 2 - prime * inverse;
    divisors.push_back({prime * prime, inverse, std::numeric_limits<Number>::max() / prime});
  }
  return {to_device("emmsp::bench::divisors", divisors), 0, static_cast<int>(divisors.size())};
}

/// What threads work on: the numbers in `listed`, or if that is empty, those from `first` on.
struct TestedNumbers {
  Number first;
  int size;
  Numbers listed{};

  KOKKOS_INLINE_FUNCTION Number operator()(int i) const {
    return listed.size() == 0 ? first + i : listed(i);
  }
};

std::vector<TestedNumbers> chunks_up_to(std::uint64_t limit) {
  const std::uint64_t end = std::min(limit + 1, largest_trial_limit);  // 2³² is not prime.
  std::vector<TestedNumbers> chunks;
  for (std::uint64_t first = 0; first < end; first += chunk_size) {
    chunks.push_back(
        {static_cast<Number>(first), static_cast<int>(std::min(chunk_size, end - first))});
  }
  return chunks;
}

std::uint64_t count_survivors(const TestedNumbers& candidates, const Tester& test) {
  int count = 0;
  Kokkos::parallel_reduce(
      "emmsp::bench::divide_and_count", Loop(0, candidates.size),
      KOKKOS_LAMBDA(int i, int& sum) { sum += test(candidates(i)).survives ? 1 : 0; }, count);
  return count;
}

/// Writes each survivor to its place in `marks`, and 0 for the others.
void mark_survivors(const TestedNumbers& candidates, const Tester& test, const Numbers& marks) {
  Kokkos::parallel_for(
      "emmsp::bench::divide_and_mark", Loop(0, candidates.size), KOKKOS_LAMBDA(int i) {
        const Number number = candidates(i);
        marks(i) = test(number).survives ? number : 0;
      });
}

TestedNumbers pack_survivors(const Numbers& marks, const Numbers& packed) {
  int count = 0;
  Kokkos::parallel_scan(
      "emmsp::bench::pack_survivors", device::Range(0, marks.size()),
      KOKKOS_LAMBDA(std::int64_t i, int& place, bool final) {
        if (marks(i) == 0) return;
        if (final) packed(place) = marks(i);
        ++place;
      },
      count);
  return {0, count, packed};
}

struct Workspace {
  device::Buffer<Number> marks{"emmsp::bench::marks"};
  device::Buffer<Number> packed{"emmsp::bench::survivors"};
  std::vector<Number> on_host;

  std::uint64_t count_by_flags(const TestedNumbers& candidates, const Tester& test) {
    on_host.resize(candidates.size);
    const Numbers flags = marks.copy_of(on_host);
    mark_survivors(candidates, test, flags);
    device::download(on_host.data(), flags);
    return on_host.size() - std::count(on_host.begin(), on_host.end(), 0U);
  }

  /// Most numbers fall to the first few divisors, so each round tries eight times as many as the
  /// one before. `observe` sees each round's work.
  template <class Observer>
  std::uint64_t count_in_rounds(TestedNumbers candidates, const Tester& all,
                                const Observer& observe) {
    for (Tester test{all.divisors, 0, 0};;) {
      test.begin = test.end;
      test.end = std::min(all.end, std::max(4, 8 * test.begin));
      observe(candidates, test);
      if (test.end == all.end) return count_survivors(candidates, test);
      const Numbers marked = marks.take(candidates.size);
      mark_survivors(candidates, test, marked);
      candidates = pack_survivors(marked, packed.take(candidates.size));
    }
  }
};

/// The tries that the candidates cost, when each group of `lanes` waits for its slowest.
std::uint64_t tries_in_lockstep(const TestedNumbers& candidates, const Tester& test, int lanes) {
  std::uint64_t total = 0;
  Kokkos::parallel_reduce(
      "emmsp::bench::count_tries", Loop(0, device::divide_up(candidates.size, lanes)),
      KOKKOS_LAMBDA(int group, std::uint64_t& sum) {
        int most = 0;
        for (int i = group * lanes; i < (group + 1) * lanes && i < candidates.size; ++i) {
          const int tries = test(candidates(i)).tries;
          most = tries > most ? tries : most;
        }
        sum += most * lanes;
      },
      total);
  return total;
}

}  // namespace division

std::uint64_t count_primes_by_division(std::uint64_t limit, Division way) {
  const division::Tester test = division::full_tester(limit);
  division::Workspace workspace;
  std::uint64_t total = 0;
  for (const division::TestedNumbers& chunk : division::chunks_up_to(limit)) {
    if (way == Division::flags) {
      total += workspace.count_by_flags(chunk, test);
    } else if (way == Division::count) {
      total += division::count_survivors(chunk, test);
    } else {
      total += workspace.count_in_rounds(chunk, test, [](const auto&, const auto&) {});
    }
  }
  return total;
}

int lockstep_lanes() { return device::is_gpu ? device::Teams::vector_length_max() : 32; }

double idle_lane_share(std::uint64_t limit, Division way, int lanes) {
  const division::Tester all = division::full_tester(limit);
  division::Workspace workspace;
  std::uint64_t useful = 0;
  std::uint64_t spent = 0;
  const auto observe = [&](const division::TestedNumbers& candidates,
                           const division::Tester& test) {
    useful += division::tries_in_lockstep(candidates, test, 1);
    spent += division::tries_in_lockstep(candidates, test, lanes);
  };
  for (const division::TestedNumbers& chunk : division::chunks_up_to(limit)) {
    if (way == Division::balanced) {
      workspace.count_in_rounds(chunk, all, observe);
    } else {
      observe(chunk, all);
    }
  }
  return 1 - static_cast<double>(useful) / static_cast<double>(spent);
}

}  // namespace emmsp::bench
