// Fills gaps and replaces lone wild readings. Each decision uses earlier values only, so all of a
// backtest's origins can share the result.
#pragma once

#include <span>
#include <vector>

namespace emmsp::forecasting {

/// Repairs `values` in place, and returns where wild readings were replaced. The first value must
/// be real. `period` is 1 if there is none. A reading is never wild where `is_explained`, which is
/// empty or as long as the values.
std::vector<int> repair(std::span<double> values, int period, bool replace_wild,
                        const std::vector<bool>& is_explained = {});

/// Sets `events` where a factor jumps to one of the most extreme values that it has had so far.
void mark_events(std::span<const double> factor, std::vector<bool>& events);

}  // namespace emmsp::forecasting
