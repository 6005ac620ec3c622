// What the forecaster asks of the kernels, and what they find. Plain data, valid on any device.
#pragma once

namespace emmsp {

/// One search and fit. The query is values [origin - window, origin). A candidate ends `lag`
/// points earlier, where lag is a multiple of `step` and horizon <= lag <= origin - window.
struct Request {
  int series = 0;
  int origin = 0;  ///< How many values are known; at least `window`.
  int horizon = 1;
  int window = 1;
  int step = 1;
  int neighbors = 1;
  // The rest is for the ridge model.
  int period = 1;
  int slots = 0;  ///< The second period divided by the first, or 0 with no second period.
};

/// A past window behind a forecast: values [origin - lag - window, origin - lag).
struct Neighbor {
  int lag = 0;
  double r = 0;
  double weight = 0;     ///< Its share of the fit; a request's weights sum to 1.
  double slope = 0;      ///< Affine model only: query = slope * window + intercept.
  double intercept = 0;  ///< Affine model only.
};

}  // namespace emmsp
