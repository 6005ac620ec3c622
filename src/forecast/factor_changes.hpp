// What a change in a factor does to a forecast. Several members and the regression may each carry
// some of it, so the only true answer is to forecast again.
#pragma once

#include <span>

#include "emmsp/results.hpp"
#include "forecast/base/workers.hpp"

namespace emmsp::forecasting {

struct FactorChange {
  const Series* series = nullptr;
  int origin = 0;
  int horizon = 0;
  Factor::Fill fill = Factor::Fill::last;  ///< What the factor's gaps were found to stand for.
  Cause* cause = nullptr;                  ///< It names the change, and gets its value.
};

/// One series' changes must be neighbours.
void measure_changes(std::span<const FactorChange> changes, Options options,
                     const Progress& progress);

}  // namespace emmsp::forecasting
