// `emmsp-bench dispatch`: why is my GPU-style kernel slower on a CPU than plain OpenMP?
#pragma once

#include <optional>
#include <span>
#include <string>

#include "bench/dispatch/teams.hpp"
#include "bench/harness/findings.hpp"

namespace emmsp::bench {

inline constexpr int least_dispatch_items = 4096;
inline constexpr int most_dispatch_items = 1 << 26;

struct DispatchOptions {
  int items = 0;  ///< In the large kernels, rounded down to whole blocks. 0 suits the device.
};

Findings run_dispatch(const DispatchOptions& options, int repeats);

/// The least of the ascending `sizes` from which `launched` always beats `serial`.
std::optional<double> break_even(std::span<const double> sizes, std::span<const double> serial,
                                 std::span<const double> launched);

/// Says whether threads were reused, and whether they stayed on their cores.
/// Takes at least one placement, in order of launch.
std::string judge_placement(std::span<const Placement> placements);

}  // namespace emmsp::bench
