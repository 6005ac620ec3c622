#include "bench/search/workload.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bench/tiling/plain_loop.hpp"

namespace emmsp::bench {
namespace {

constexpr int fit_period = 24;
constexpr int fit_slots = 7;
constexpr int fit_neighbors = 400;

engine::Engine engine_for(const std::vector<double>& values) {
  const engine::History history{values, {}, {}};
  return engine::Engine({&history, 1});
}

int best_lag(const engine::Results& results, std::size_t request) {
  return results.used[request] > 0 ? results.matches[results.first_match[request]].lag : 0;
}

int direct_lag(engine::Engine& engine, const Request& request) {
  return best_lag(
      engine.run({&request, 1}, {.forecasts = false, .matches = true, .scan = ScanKind::direct}),
      0);
}

/// The requests of both analog members at these origins, as the forecaster orders them.
std::vector<Request> analog_requests(int last_origin, int count, int stride) {
  std::vector<Request> requests;
  for (const int window : {fit_period, fit_slots * fit_period}) {
    const Request shape{0,          0,        search_horizon, window, fit_period, fit_neighbors,
                        fit_period, fit_slots};
    const auto member = origins_before(last_origin, count, stride, shape);
    requests.insert(requests.end(), member.begin(), member.end());
  }
  return requests;
}

std::vector<int> lags_of(const engine::Results& results) {
  std::vector<int> lags(results.matches.size());
  std::transform(results.matches.begin(), results.matches.end(), lags.begin(),
                 [](const Neighbor& match) { return match.lag; });
  return lags;
}

bool beats_last_value(const std::vector<double>& values, const std::vector<Request>& requests,
                      const engine::Results& results) {
  double own = 0;
  double naive = 0;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const int origin = requests[i].origin;
    for (int step = 0; step < search_horizon; ++step) {
      own += std::abs(values[origin + step] - results.forecasts[results.first_step[i] + step]);
      naive += std::abs(values[origin + step] - values[origin - 1]);
    }
  }
  return own < naive;
}

}  // namespace

/// Two passes of a symmetric product, a factorization, and the products and solves for the targets.
double multiply_adds_in_fit(const Request& request, int factors) {
  const double features = engine::features_of(request, factors);
  const double rows = request.neighbors;
  return 2 * (features * features * (rows / 2 + features / 6) +
              request.horizon * features * (2 * rows + features));
}

std::vector<Request> origins_before(int points, int count, int stride, Request shape) {
  std::vector<Request> requests;
  for (int back = count - 1; back >= 0; --back) {
    shape.origin = points - back * stride;
    if (shape.origin >= shape.window + shape.horizon) requests.push_back(shape);
  }
  return requests;
}

double pairs_in(const std::vector<Request>& requests) {
  double pairs = 0;
  for (const Request& request : requests)
    pairs += request.origin - request.window - request.horizon + 1;
  return pairs;
}

Timing time_search(const std::vector<double>& values, const std::vector<Request>& requests,
                   const TimingBudget& budget) {
  engine::Engine engine = engine_for(values);
  std::vector<std::pair<std::size_t, int>> expected;
  constexpr std::size_t samples = 4;
  for (std::size_t sample = 1; sample <= samples; ++sample) {
    const std::size_t request = (requests.size() - 1) * sample / samples;
    expected.emplace_back(request, direct_lag(engine, requests[request]));
  }

  engine::Results results;
  const auto check = [&] {
    const engine::Results found = std::exchange(results, {});
    return found.used.size() == requests.size() &&
           std::all_of(expected.begin(), expected.end(),
                       [&](const auto& one) { return best_lag(found, one.first) == one.second; });
  };
  return measure(
      "The search",
      {[&] { results = engine.run(requests, {.forecasts = false, .matches = true}); }, check},
      budget);
}

Timing time_seasonal_search(const std::vector<double>& values, ScanKind scan,
                            const TimingBudget& budget) {
  const auto requests =
      analog_requests(static_cast<int>(values.size()), origins_in_forecast, fit_period);
  engine::Engine engine = engine_for(values);
  const auto lags_by = [&](ScanKind kind) {
    return lags_of(engine.run(requests, {engine::FitKind::ridge, false, true, kind}));
  };
  const std::vector<int> expected = lags_by(ScanKind::direct);
  std::vector<int> found;
  return measure(
      "The seasonal search",
      {[&] { found = lags_by(scan); }, [&] { return std::exchange(found, {}) == expected; }},
      budget);
}

Timing time_plain_loop(const std::vector<double>& values, const Request& request,
                       const TimingBudget& budget) {
  engine::Engine engine = engine_for(values);
  const int expected = direct_lag(engine, request);
  int lag = 0;
  return measure("The plain loop",
                 {[&] { lag = plain_loop(values, request).lag; },
                  [&] { return std::exchange(lag, 0) == expected; }},
                 budget);
}

FitTiming time_fits(const std::vector<double>& values, int count, const TimingBudget& budget) {
  FitTiming fits;
  const auto requests = analog_requests(static_cast<int>(values.size()) - search_horizon, count, 1);
  for (const Request& request : requests) fits.multiply_adds += multiply_adds_in_fit(request, 0);

  engine::Engine engine = engine_for(values);
  const engine::FitTask task{.model = engine::FitKind::ridge};
  const std::vector<double> alone = engine.run({&requests.back(), 1}, task).forecasts;
  engine::Results results;
  const auto check = [&] {
    const engine::Results found = std::exchange(results, {});
    return found.used.size() == requests.size() && beats_last_value(values, requests, found) &&
           std::equal(alone.rbegin(), alone.rend(), found.forecasts.rbegin());
  };
  fits.timing = measure("The fits", {[&] { results = engine.run(requests, task); }, check}, budget);
  return fits;
}

}  // namespace emmsp::bench
