#include "bench/primes/legendre.hpp"

#include <algorithm>
#include <vector>

#include "bench/primes/sieve_plan.hpp"

namespace emmsp::bench {

std::uint64_t count_primes_by_legendre(std::uint64_t limit) {
  if (limit < 2) return 0;
  // How many numbers from 2 up to k (small), or up to limit / k (large), are not yet struck out.
  const std::uint64_t root = floor_sqrt(limit);
  std::vector<std::uint32_t> small(root + 1);
  std::vector<std::uint64_t> large(root + 1);
  for (std::uint64_t k = 1; k <= root; ++k) {
    small[k] = static_cast<std::uint32_t>(k - 1);
    large[k] = limit / k - 1;
  }
  for (std::uint64_t p = 2; p <= root; ++p) {
    const std::uint32_t smaller_primes = small[p - 1];
    if (small[p] == smaller_primes) continue;
    const std::uint64_t last = std::min(root, limit / (p * p));
    for (std::uint64_t k = 1; k <= last; ++k) {
      large[k] -= (k * p <= root ? large[k * p] : small[limit / (k * p)]) - smaller_primes;
    }
    for (std::uint64_t k = root; k >= p * p; --k) small[k] -= small[k / p] - smaller_primes;
  }
  return large[1];
}

}  // namespace emmsp::bench
