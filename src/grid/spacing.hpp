// Finds the step between a series' points, or says why it has no regular one.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "calendar/infer.hpp"
#include "grid/options.hpp"

namespace emmsp::grid {

/// A series' rows in order of time, from its first value to its last.
struct TimedRows {
  calendar::Stamps stamps;                 ///< May repeat.
  std::span<const std::uint32_t> numbers;  ///< For messages.
};

struct Spacing {
  calendar::Binning binning;
  bool is_exact = true;  ///< Stamps lie on the grid, rather than being averaged into its steps.
  std::string note{};    ///< What was assumed or forced, if anything.
};

/// Throws Error for many repeats, a change of step, irregular stamps or too many gaps. Without
/// `has_stamps`, the stamps are the points' numbers.
Spacing choose_spacing(TimedRows rows, bool has_stamps, const Options& options);

}  // namespace emmsp::grid
