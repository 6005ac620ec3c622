// `emmsp-bench primes`: why is my prime search no faster on the GPU?
#pragma once

#include <cstdint>
#include <optional>

#include "bench/harness/findings.hpp"

namespace emmsp::bench {

enum class PrimeMethod { sieve, trial };

/// With neither a limit nor a method, the sieve and trial division each get a limit that suits it.
struct PrimesOptions {
  std::optional<std::uint64_t> limit;
  std::optional<PrimeMethod> method;
};

/// The first row is the count that was asked for. Throws Error past the method's largest limit.
Findings run_primes(const PrimesOptions& options, int repeats);

}  // namespace emmsp::bench
