// The effects' Gram kernel, timed through the shipped engine with its result checked.
#pragma once

#include "bench/search/workload.hpp"

namespace emmsp::bench {

/// A shop's table: three years of days, with a handful of factors.
inline constexpr int regression_rows = 1'000;
inline constexpr int regression_columns = 128;

/// Times one Gram matrix for each of `count` tables, with their weights and copies.
FitTiming time_regressions(int count, const TimingBudget& budget);

}  // namespace emmsp::bench
