// The effects of a series' factors, for the bank. A filter is linear, so its errors on the series
// are the effects times its errors on the factors, plus noise. A ridge regression of the first on
// the second therefore finds the effects, whatever trend or season the factors share with it.
#pragma once

#include <span>

#include "fit/bank/filter_lanes.hpp"
#include "fit/slot_table.hpp"

namespace emmsp::fit {

class FactorRegression {
 public:
  /// Writes `most_factors` numbers for each request that uses factors: the effect of a unit of
  /// each. No request reads more than `longest` points.
  void run(const SlotTable& slot_table, const device::Array<BankRequest>& requests,
           const Gains& gains, const device::Array<FilterRates>& rates, int longest,
           int most_factors, const device::Array<double>& effects);

 private:
  device::Buffer<float> errors_{"emmsp::fit::factor_errors"};
  device::Buffer<double> systems_{"emmsp::fit::factor_systems"};
};

}  // namespace emmsp::fit
