#include "bench/primes/primes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "bench/primes/legendre.hpp"
#include "bench/primes/sieve.hpp"
#include "bench/primes/trial_division.hpp"
#include "device/runtime.hpp"
#include "emmsp/error.hpp"

namespace emmsp::bench {
namespace {

constexpr std::uint64_t default_sieve_limit = 10'000'000'000;

class PrimesBenchmark {
 public:
  explicit PrimesBenchmark(int repeats) : effort_{repeats, 2} {}

  void sieve(std::uint64_t limit) { state_count(limit, "The sieve", time_sieve(limit)); }

  /// Only the fastest arrangement, for a limit at which the comparison would take too long.
  void divide(std::uint64_t limit) {
    state_count(limit, "Balanced trial division",
                time_division(limit, Division::balanced, false).seconds);
  }

  void compare(std::uint64_t limit) {
    const Divided count = time_division(limit, Division::count, true);
    const Divided flags = time_division(limit, Division::flags, true);
    const Divided balanced = time_division(limit, Division::balanced, true);
    const double sieve_seconds = time_sieve(limit);
    state_count(limit, "Trial division, a number a thread,", count.seconds);
    findings.verdict.push_back(fmt::format(
        "Uneven work {} {}% of lanes idle, where {} step together{}. Packing the survivors between "
        "rounds of divisors makes that {}%, and is {}.",
        is_gpu_ ? "leaves" : "would leave", figure(100 * count.idle), lockstep_lanes(),
        is_gpu_ ? "" : " as on a GPU", figure(100 * balanced.idle),
        speed_text(balanced.seconds, count.seconds)));
    findings.verdict.push_back(fmt::format(
        "Copying an unused input in and a flag for each number out moves {}, and is {} as "
        "returning a count.",
        size_text(8.0 * static_cast<double>(limit)), speed_text(flags.seconds, count.seconds)));
    findings.verdict.push_back(
        fmt::format("At the same limit the sieve is {} as the best trial division.",
                    speed_text(sieve_seconds, std::min(count.seconds, balanced.seconds))));
    counts_.charts.emplace_back(
        report::BarChart{.title = fmt::format("Counting the primes up to {}", limit),
                         .value = {.label = "Milliseconds"},
                         .categories = {"trial-flags", "trial", "trial-balanced", "sieve"},
                         .groups = {{"Median",
                                     {1e3 * flags.seconds, 1e3 * count.seconds,
                                      1e3 * balanced.seconds, 1e3 * sieve_seconds}}}});
  }

  /// What trial division finishes in about a second.
  [[nodiscard]] std::uint64_t comparison_limit() const {
    return is_gpu_ ? 100'000'000 : 10'000'000;
  }

  Findings findings{"Why is my prime search no faster on the GPU?"};

 private:
  struct Divided {
    double seconds;
    double idle;
  };

  double time_count(const char* method, std::uint64_t limit,
                    const std::function<std::uint64_t()>& count, const NamedRow& derived = {}) {
    std::optional<std::uint64_t> expected;
    if (limit <= largest_legendre_limit) {
      expected = count_primes_by_legendre(limit);
    } else {
      findings.notes.emplace_back("past 1e13 the count is not checked by a second method.");
    }
    const TimedWork trial{
        [&] { primes_ = count(); },
        [&] { return std::exchange(expected, primes_).value_or(primes_) == primes_; }};
    const Timing timing = measure(fmt::format("Counting primes by {}", method), trial, effort_);
    counts_.add({{"method", method}, {"limit", limit}, {"primes", primes_}}, timing, derived);
    return timing.median();
  }

  double time_sieve(std::uint64_t limit) {
    return time_count("sieve", limit, [=] { return count_primes_by_sieve(limit); });
  }

  Divided time_division(std::uint64_t limit, Division way, bool count_idle_lanes) {
    const char* name = way == Division::flags   ? "trial-flags"
                       : way == Division::count ? "trial"
                                                : "trial-balanced";
    const double idle = count_idle_lanes ? idle_lane_share(limit, way, lockstep_lanes())
                                         : std::numeric_limits<double>::quiet_NaN();
    return {time_count(name, limit, [=] { return count_primes_by_division(limit, way); },
                       {{"idle-lanes-percent", 100 * idle}}),
            idle};
  }

  void state_count(std::uint64_t limit, const char* method, double seconds) {
    findings.verdict.push_back(fmt::format("The count of primes up to {} is {}. {} took {}.", limit,
                                           primes_, method, duration_text(seconds)));
  }

  TimingBudget effort_;
  bool is_gpu_ = device::describe().is_gpu;
  Section& counts_ = findings.add_section("counts", "Primes up to and including the limit");
  std::uint64_t primes_ = 0;
};

void require_limit_within(const PrimesOptions& options, std::uint64_t largest, const char* remedy) {
  if (options.limit.value_or(0) > largest) throw Error(Error::Kind::usage, remedy);
}

}  // namespace

Findings run_primes(const PrimesOptions& options, int repeats) {
  require_limit_within(options, largest_sieve_limit, "--limit can be at most 1e15.");
  PrimesBenchmark benchmark(repeats);
  const std::uint64_t small = benchmark.comparison_limit();
  if (options.method == PrimeMethod::trial) {
    require_limit_within(options, largest_trial_limit,
                         "trial division goes up to 4294967296. Use --method sieve beyond that.");
    const std::uint64_t limit = options.limit.value_or(small);
    if (limit > small) {
      benchmark.divide(limit);
    } else {
      benchmark.compare(limit);
    }
  } else {
    benchmark.sieve(options.limit.value_or(default_sieve_limit));
    if (!options.limit && !options.method) benchmark.compare(small);
  }
  return std::move(benchmark.findings);
}

}  // namespace emmsp::bench
