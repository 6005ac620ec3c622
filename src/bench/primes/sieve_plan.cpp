#include "bench/primes/sieve_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace emmsp::bench {
namespace {

// Stamping costs the same for every prime, while crossing off gets cheaper as primes grow.
constexpr std::uint32_t largest_stamped_prime = 200;
// Primes share a stencil while its period stays small enough for the cache.
constexpr std::uint32_t largest_shared_stencil_bytes = 32 << 10;
// Setting up a run pays only if it then has this many hits.
constexpr int least_hits_in_a_run = 8;

static_assert(std::endian::native == std::endian::little, "Bytes are also read as words.");

std::uint64_t modular_inverse(std::int64_t value, std::int64_t modulus) {
  std::int64_t remainder = modulus;
  std::int64_t factor = 0;
  std::int64_t next_factor = 1;
  for (value %= modulus; value != 0;) {
    const std::int64_t quotient = remainder / value;
    remainder = std::exchange(value, remainder - quotient * value);
    factor = std::exchange(next_factor, factor - quotient * next_factor);
  }
  return factor < 0 ? factor + modulus : factor;
}

/// value / modulus in 64 binary places, rounded up so that sums of them never fall short.
std::uint64_t fraction(std::uint64_t value, std::uint64_t modulus) {
  const std::uint64_t scaled = (value % modulus) << 32;
  return ((scaled / modulus) << 32) + ((scaled % modulus) << 32) / modulus + 1;
}

void add_stencil(SievePlan& plan, std::span<const std::uint32_t> primes, std::uint32_t period,
                 int cell_bytes) {
  const std::size_t first_byte = plan.stencil_bytes.size();
  const std::size_t bytes = std::size_t{period} * cell_bytes + sieve_block_bytes;
  plan.stencil_bytes.resize(first_byte + bytes);
  for (const std::uint32_t prime : primes) {
    for (std::size_t bit = 0; bit < 8 * bytes; bit += prime) {
      plan.stencil_bytes[first_byte + bit / 8] |= 1U << (bit % 8);
    }
  }
  const Progression start{fraction(modular_inverse(wheel * 8 * cell_bytes, period), period),
                          fraction(sieve_block_bytes / cell_bytes, period), period};
  plan.stencils.push_back({start, static_cast<int>(first_byte / cell_bytes)});
}

void add_stencils(SievePlan& plan, std::span<const std::uint32_t> primes, int cell_bytes) {
  while (!primes.empty()) {
    std::uint32_t period = primes.front();
    std::size_t count = 1;
    while (count < primes.size() &&
           period * primes[count] * cell_bytes <= largest_shared_stencil_bytes) {
      period *= primes[count++];
    }
    add_stencil(plan, primes.first(count), period, cell_bytes);
    primes = primes.subspan(count);
  }
}

void add_sieving_prime(SievePlan& plan, std::uint32_t prime, int cell_bytes) {
  const std::uint32_t bits = plan.segment_blocks * sieve_block_bytes * 8;
  const int hits = static_cast<int>(bits / prime);
  const int runs = 8 * cell_bytes;
  const bool dense = hits / runs >= least_hits_in_a_run;
  const Progression first_bit{fraction(prime - modular_inverse(wheel, prime), prime),
                              fraction(prime - bits % prime, prime), prime};
  plan.primes.push_back({first_bit, dense ? hits / runs : hits});
  plan.dense_primes += dense ? 1 : 0;
}

}  // namespace

std::vector<std::uint32_t> list_primes(std::uint32_t limit) {
  std::vector<std::uint32_t> primes;
  if (limit >= 2) primes.push_back(2);
  std::vector<std::uint8_t> odd_composite(limit / 2 + 1);
  for (std::uint64_t number = 3; number <= limit; number += 2) {
    if (odd_composite[number / 2] != 0) continue;
    primes.push_back(static_cast<std::uint32_t>(number));
    for (std::uint64_t multiple = number * number; multiple <= limit; multiple += 2 * number) {
      odd_composite[multiple / 2] = 1;
    }
  }
  return primes;
}

std::uint32_t floor_sqrt(std::uint64_t number) {
  const auto root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(number)));
  return static_cast<std::uint32_t>(root * root > number ? root - 1 : root);
}

SievePlan plan_sieve(std::uint64_t limit, int most_segment_bytes, int cell_bytes) {
  SievePlan plan;
  plan.limit = limit;
  plan.listed_up_to = std::max<std::uint64_t>(floor_sqrt(limit),
                                              std::min<std::uint64_t>(limit, wheel_largest_prime));
  const auto listed = list_primes(static_cast<std::uint32_t>(plan.listed_up_to));
  plan.listed = listed.size();

  // Segments of equal length, so that the last is not mostly empty.
  const std::uint64_t blocks = limit / wheel / (8 * sieve_block_bytes) + 1;
  const int most_blocks = std::max(1, most_segment_bytes / sieve_block_bytes);
  plan.segments = static_cast<int>((blocks - 1) / most_blocks + 1);
  plan.segment_blocks = static_cast<int>((blocks - 1) / plan.segments + 1);

  for (int column = 1; column < wheel; ++column) {
    if (std::gcd(column, wheel) == 1) plan.columns.push_back(column);
  }
  const auto stamped = std::upper_bound(listed.begin(), listed.end(), wheel_largest_prime + 0U);
  const auto crossed = std::upper_bound(stamped, listed.end(), largest_stamped_prime);
  add_stencils(plan, {stamped, crossed}, cell_bytes);
  std::for_each(crossed, listed.end(),
                [&](std::uint32_t prime) { add_sieving_prime(plan, prime, cell_bytes); });
  return plan;
}

}  // namespace emmsp::bench
