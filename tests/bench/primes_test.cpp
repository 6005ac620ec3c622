#include "bench/primes/primes.hpp"

#include <cstdint>
#include <random>
#include <vector>

#include "bench/primes/legendre.hpp"
#include "bench/primes/sieve.hpp"
#include "bench/primes/trial_division.hpp"
#include "emmsp/error.hpp"
#include "inspect.hpp"
#include "support/catch.hpp"

using namespace emmsp::bench;

namespace {

bool is_prime(std::uint64_t number) {
  for (std::uint64_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return number >= 2;
}

constexpr Division all_divisions[] = {Division::flags, Division::count, Division::balanced};

}  // namespace

TEST_CASE("every method is right for every limit up to 10000") {
  wait_for_device();
  std::uint64_t expected = 0;
  for (std::uint64_t limit = 0; limit <= 10'000; ++limit) {
    expected += is_prime(limit) ? 1 : 0;
    CAPTURE(limit);
    REQUIRE(count_primes_by_sieve(limit) == expected);
    REQUIRE(count_primes_by_legendre(limit) == expected);
    for (const Division way : all_divisions)
      REQUIRE(count_primes_by_division(limit, way) == expected);
  }
}

TEST_CASE("the sieve is right around the edges of its segments") {
  wait_for_device();
  // A block of 1024 bytes in each column covers this many numbers, and 31 make a full segment.
  constexpr std::uint64_t block = std::uint64_t{2310} * 8 * 1024;
  const auto check_around = [](std::uint64_t edge, int segment_bytes, int reach) {
    std::uint64_t limit = edge - reach;
    for (std::uint64_t expected = count_primes_by_legendre(limit); limit <= edge + reach;) {
      CAPTURE(limit, segment_bytes);
      REQUIRE(count_primes_by_sieve(limit, segment_bytes) == expected);
      expected += is_prime(++limit) ? 1 : 0;
    }
  };
  check_around(block, 1024, 30);
  check_around(2 * block, 1024, 20);
  check_around(2 * block, 2048, 20);
  check_around(31 * block, 1 << 20, 1);
}

TEST_CASE("the sieve agrees with Legendre's count at random limits and at squares of primes") {
  wait_for_device();
  std::mt19937 random(6);
  std::vector<std::uint64_t> limits{199 * 199, 211 * 211 - 1, 211 * 211, 4349 * 4349, 4357 * 4357};
  for (int i = 0; i < 40; ++i) limits.push_back(random() >> (5 + i % 12));
  for (const std::uint64_t limit : limits) {
    const int segment_bytes = 1024 << random() % 5;
    CAPTURE(limit, segment_bytes);
    REQUIRE(count_primes_by_sieve(limit, segment_bytes) == count_primes_by_legendre(limit));
  }
}

TEST_CASE("counts match the published ones") {
  wait_for_device();

  // Segments this short also make the sieve take several launches.
  CHECK(count_primes_by_sieve(std::uint64_t{1} << 32, 3072) == 203'280'221);
  CHECK(count_primes_by_sieve(10'000'000'000) == 455'052'511);
  CHECK(count_primes_by_legendre(100'000'000'000) == 4'118'054'813);
  for (const Division way : all_divisions) {
    CHECK(count_primes_by_division(20'000'000, way) == 1'270'607);  // Two chunks.
  }
}

TEST_CASE("idle lanes are counted from the divisors tried") {
  wait_for_device();
  CHECK(idle_lane_share(100'000, Division::count, 1) == 0);
  // Up to 15 each number takes one step, but 11 and 13 also try 3: 18 steps of a possible 32.
  CHECK(idle_lane_share(15, Division::count, 16) == Approx(14.0 / 32));
  CHECK(idle_lane_share(1'000'000, Division::balanced, 32) <
        idle_lane_share(1'000'000, Division::count, 32) / 2);
}

TEST_CASE("primes reports each method's count, and refuses what it cannot finish") {
  const Findings findings = run_primes({1000, PrimeMethod::trial}, 1);
  CHECK(column_of<std::string>(findings, "counts", "method") ==
        std::vector<std::string>{"trial", "trial-flags", "trial-balanced", "sieve"});
  CHECK(column_of<std::int64_t>(findings, "counts", "primes") == std::vector<std::int64_t>(4, 168));
  CHECK_THROWS_AS(run_primes({largest_trial_limit + 1, PrimeMethod::trial}, 1), emmsp::Error);
  CHECK_THROWS_AS(run_primes({largest_sieve_limit + 1, {}}, 1), emmsp::Error);
}
