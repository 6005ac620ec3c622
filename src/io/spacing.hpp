// Stage 9: the grid of one series, or why it has none.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "calendar/infer.hpp"
#include "io/group.hpp"

namespace emmsp::io {

/// A series' rows in order of time, from its first value to its last.
struct TimedRows {
  calendar::Stamps stamps;  ///< May repeat.
  std::span<const std::uint32_t> lines;
};

struct Spacing {
  calendar::Binning binning;
  bool is_exact = true;  ///< Stamps lie on the grid, rather than being averaged into its steps.
};

/// Throws Error for many repeats, a change of step, irregular stamps or too many gaps.
Spacing choose_spacing(TimedRows rows, const GridRules& rules, std::vector<std::string>& notes);

}  // namespace emmsp::io
