// Kernels that differ only in how they reach their data. `items` is a multiple of access_block.
#pragma once

#include "bench/harness/timed_work.hpp"

namespace emmsp::bench {

inline constexpr int access_block = 4096;

/// Who adds up a row: one scalar thread, or the lanes of a vector register or of a GPU's warp.
enum class Adder { scalar, lanes };

/// Whether a row's items lie side by side, or a whole column apart.
enum class Layout { contiguous, strided };

/// The sum of squares of each row of a matrix.
TimedWork row_sums_trial(Adder adder, Layout layout, int items);

/// Moving sums of 8 items, read directly or from a tile copied into team scratch.
TimedWork moving_sums_trial(bool through_scratch, int items);

}  // namespace emmsp::bench
