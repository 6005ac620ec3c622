// The regression behind the effects. One fixed level-and-season filter runs over a series and over
// every regressor. The filter is linear, so its errors on the series are the effects times its
// errors on the regressors, plus noise. The Gram matrix of those errors is therefore all that the
// series says about its effects, whatever trend or season it shares with the regressors.
#pragma once

#include "core/regression_requests.hpp"
#include "device/space.hpp"

namespace emmsp::fit {

/// How one row enters the filter and the Gram matrix.
struct alignas(16) RowWeight {
  float robust = 1;  ///< Huber's weight, and 0 in a gap.
  float level_gain = 0;
  float season_gain = 0;
  /// The root of its weight in the Gram matrix. It is 0 while the filter has not seen its phase.
  float root = 0;
};

/// The arrays that a batch of requests share. RegressionRequest says how each is divided.
struct Regression {
  device::Array<RegressionRequest> requests;
  device::Array<float> cells;
  device::Array<EffectPrior> priors;
  device::Array<double> effects;
  device::Array<RowWeight> weights;
  device::Array<float> residuals;  ///< Weighted, and in units of the noise.
  device::Array<float> seasons;    ///< The filter's state.
  device::Array<double> grams;     ///< Only the upper triangles are written.
  device::Array<double> systems;   ///< Working memory, of the grams' size.
  device::Array<RegressionFit> fits;
};

/// Finds each row's weight, and the fit, from the residuals under the current effects. The first
/// pass has only the priors' means for effects, so it takes no row for an outlier.
void weigh_rows(const Regression& regression, bool is_first_pass);

/// Filters every column, and sums the weighted products of their errors.
void sum_grams(const Regression& regression);

/// Sets the effects to their posterior means.
void solve_effects(const Regression& regression);

}  // namespace emmsp::fit
