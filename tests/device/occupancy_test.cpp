// Every kernel gets its launch bounds from `launch_bound`, and compiles only if `fits_every_gpu`.
// So checking those two for all possible needs covers all kernels, present and future.
#include "device/occupancy.hpp"

#include <algorithm>

#include "support/catch.hpp"

namespace emmsp::device {
namespace {

/// As each card's driver reports it. Scratch is in KiB.
struct Card {
  const char* name;
  Multiprocessor built_for;
  int scratch_per_team;
  int scratch;
  int threads;
  int teams;
};

constexpr Card cards[] = {
    {"P100", nvidia_before_ampere, 48, 64, 2048, 32},
    {"V100", nvidia_before_ampere, 48, 96, 2048, 32},
    {"T4", nvidia_before_ampere, 48, 64, 1024, 16},
    {"A100", nvidia_from_ampere, 48, 164, 2048, 32},
    {"A10", nvidia_from_ampere, 48, 100, 1536, 16},
    {"L4", nvidia_from_ampere, 48, 100, 1536, 24},
    {"H100", nvidia_hopper, 48, 228, 2048, 32},
    {"MI100, MI250X and MI300", amd, 64, 64, 2048, 32},
};

/// The rule of Kokkos 4.6's cuda_deduce_block_size and of 3.4's hip_internal_get_block_size, which
/// a launch must pass. Registers are left out, since the compiler fits them to the bound.
bool kokkos_launches(const Card& card, const TeamNeeds& needs, int bound) {
  constexpr int static_scratch = 328;  // The most in any kernel so far: the ridge fit on HIP.
  const int bytes = needs.scratch_bytes + 16 + 8 * needs.threads + static_scratch;
  if (bytes >= card.scratch_per_team * 1024) return false;
  return std::min({card.scratch * 1024 / bytes, card.threads / needs.threads, card.teams}) >= bound;
}

TEST_CASE("every kernel that compiles can launch on every card") {
  int accepted = 0;
  for (const Card& card : cards) {
    for (int threads = 1; threads <= 2048; threads *= 2) {
      for (int teams = 1; teams <= 40; ++teams) {
        for (int bytes = 0; bytes <= 70'000; bytes += 208) {
          const TeamNeeds needs{threads, teams, bytes};
          if (!fits_every_gpu(needs)) continue;
          ++accepted;
          const int bound = launch_bound(needs, card.built_for);
          if (bound >= 1 && kokkos_launches(card, needs, bound)) continue;
          FAIL(card.name << ": " << teams << " teams of " << threads << " with " << bytes);
        }
      }
    }
  }
  CHECK(accepted > 100'000);
}

TEST_CASE("a card with room gets the teams that a kernel asks for, and others get fewer") {
  constexpr TeamNeeds large_fit{256, 2, scratch_for<double>(18 * 256)};
  CHECK(launch_bound(large_fit, nvidia_from_ampere) == 2);
  CHECK(launch_bound(large_fit, nvidia_before_ampere) == 1);
  CHECK_FALSE(kokkos_launches(cards[0], large_fit, 2));
  CHECK(launch_bound({64, 8, scratch_for<double>(18 * 64)}, nvidia_from_ampere) == 8);
  CHECK(launch_bound({64, 8, scratch_for<double>(14 * 64)}, nvidia_before_ampere) == 8);
}

TEST_CASE("on AMD's cards the bound counts waves for each of four SIMD units") {
  CHECK(launch_bound({64, 6, 0}, amd) == 1);
  CHECK(launch_bound({64, 8, 0}, amd) == 2);
  CHECK(launch_bound({256, 3, 0}, amd) == 3);
}

TEST_CASE("needs that some card cannot meet are refused") {
  CHECK(fits_every_gpu({1024, 1, 32 << 10}));
  CHECK_FALSE(fits_every_gpu({256, 1, 47 << 10}));
  CHECK_FALSE(fits_every_gpu({2048, 1, 0}));
  CHECK_FALSE(fits_every_gpu({96, 1, 0}));
  CHECK(fits_every_gpu({.threads = 96, .reduces = false}));
}

}  // namespace
}  // namespace emmsp::device
