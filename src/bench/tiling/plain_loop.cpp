#include "bench/tiling/plain_loop.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace emmsp::bench {
namespace {

double correlation_with(const double* window, std::span<const double> unit_query) {
  double sum = 0;
  double squares = 0;
  double product = 0;
  for (std::size_t j = 0; j < unit_query.size(); ++j) {
    sum += window[j];
    squares += window[j] * window[j];
    product += window[j] * unit_query[j];
  }
  const double variation = squares - sum * sum / static_cast<double>(unit_query.size());
  return variation > 0 ? product / std::sqrt(variation) : 0;
}

}  // namespace

std::vector<double> made_up_series(int points) {
  std::mt19937 random(1);  // Its output is fixed by the standard; a distribution's is not.
  std::vector<double> values(points);
  double noise = 0;
  for (int i = 0; i < points; ++i) {
    noise = 0.9 * noise + std::ldexp(static_cast<double>(random()), -31) - 1;
    values[i] = static_cast<float>(std::sin(2 * std::numbers::pi * (i % 24) / 24) + noise);
  }
  return values;
}

std::vector<double> unit_query(std::span<const double> values, const Request& request) {
  const auto raw = values.subspan(request.origin - request.window, request.window);
  const double mean = std::accumulate(raw.begin(), raw.end(), 0.0) / request.window;
  std::vector<double> query(raw.begin(), raw.end());
  for (double& value : query) value -= mean;
  const double norm = std::sqrt(std::inner_product(query.begin(), query.end(), query.begin(), 0.0));
  for (double& value : query) value = norm > 0 ? value / norm : 0;
  return query;
}

double plain_correlation(std::span<const double> values, const Request& request, int lag) {
  return correlation_with(&values[request.origin - request.window - lag],
                          unit_query(values, request));
}

Neighbor plain_loop(std::span<const double> values, const Request& request) {
  const std::vector<double> query = unit_query(values, request);
  const int last_lag = request.origin - request.window;
  const int first_lag = (request.horizon + request.step - 1) / request.step * request.step;
  Neighbor best;
  for (int lag = first_lag; lag <= last_lag; lag += request.step) {
    const double r = correlation_with(&values[last_lag - lag], query);
    if (std::abs(r) > std::abs(best.r)) best = {.lag = lag, .r = r};
  }
  return best;
}

}  // namespace emmsp::bench
