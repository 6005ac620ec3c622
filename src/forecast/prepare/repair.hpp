// Fills gaps and replaces lone wild readings. Each decision uses earlier values only, so all of a
// backtest's origins can share the result.
#pragma once

#include <span>
#include <vector>

namespace emmsp::forecasting {

/// Repairs `values` in place, and returns where wild readings were replaced. The first value must
/// be real. `period` is 1 if there is none.
std::vector<int> repair(std::span<double> values, int period, bool replace_wild);

}  // namespace emmsp::forecasting
