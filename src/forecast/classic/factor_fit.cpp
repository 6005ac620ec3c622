#include "forecast/classic/factor_fit.hpp"

#include <Eigen/Core>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include "forecast/classic/parameters.hpp"

namespace emmsp::forecasting {
namespace {

/// The mean, exact for a flat window.
double mean_of(const double* values, int count) {
  double sum = 0;
  for (int t = 0; t < count; ++t) sum += values[t] - values[0];
  return values[0] + sum / count;
}

/// Writes `count` values, centred and scaled by their first `window`. A flat window gives zeros.
void standardise(const double* values, int window, int count, double* column) {
  const double mean = mean_of(values, window);
  double squares = 0;
  for (int t = 0; t < window; ++t) squares += (values[t] - mean) * (values[t] - mean);
  const double factor = squares > 0 ? 1 / std::sqrt(squares) : 0;
  for (int t = 0; t < count; ++t) column[t] = (values[t] - mean) * factor;
}

}  // namespace

void fit_with_factors(const Prepared& data, const Request& request,
                      std::span<const Neighbor> matches, std::span<double> forecast) {
  const int window = request.window;
  const int rows = window + request.horizon;
  const int start = request.origin - window;
  const int factors = static_cast<int>(data.factors.size());
  const double mean = mean_of(&data.values[start], window);
  Eigen::VectorXd query(window);
  for (int t = 0; t < window; ++t) query[t] = data.values[start + t] - mean;

  // The regressors over the query's span, and below them over the horizon.
  Eigen::MatrixXd columns(rows, 1 + factors);
  for (int f = 0; f < factors; ++f) {
    standardise(&data.factors[f][start], window, rows, &columns(0, 1 + f));
  }
  Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXd> solver(window, 1 + factors);
  solver.setThreshold(collinear);
  std::fill(forecast.begin(), forecast.end(), 0.0);
  for (const Neighbor& match : matches) {
    standardise(&data.values[start - match.lag], window, rows, &columns(0, 0));
    const Eigen::VectorXd slopes = solver.compute(columns.topRows(window)).solve(query);
    for (int column = 0; column <= factors; ++column) {
      for (int h = 0; h < request.horizon; ++h) {
        forecast[h] += slopes[column] * columns(window + h, column);
      }
    }
  }
  for (double& value : forecast) value = mean + value / static_cast<double>(matches.size());
}

}  // namespace emmsp::forecasting
