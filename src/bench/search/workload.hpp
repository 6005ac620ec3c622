// A batch of requests on one series, timed through the shipped engine with its result checked.
#pragma once

#include <vector>

#include "bench/harness/measure.hpp"
#include "engine/engine.hpp"

namespace emmsp::bench {

inline constexpr int search_window = 144;
inline constexpr int search_horizon = 24;

/// `count` origins, `stride` apart, the last at `points`. Only those with a candidate are kept.
std::vector<Request> origins_before(int points, int count, int stride, Request shape);

/// The (query, candidate) pairs that the requests ask about.
double pairs_in(const std::vector<Request>& requests);

/// Times the search for each request's best window, without the upload. A few requests are checked
/// against the direct scan, which scores every candidate exactly.
Timing time_search(const std::vector<double>& values, const std::vector<Request>& requests,
                   const TimingBudget& budget);

/// Times the plain loop on one request, and checks that the engine finds the same window.
Timing time_plain_loop(const std::vector<double>& values, const Request& request,
                       const TimingBudget& budget);

double multiply_adds_in_fit(const Request& request, int factors);

struct FitTiming {
  Timing timing;
  double multiply_adds = 0;  ///< In the Gram matrices, solves and residuals.
};

/// Times `count` hourly fits of the `auto` model, each with both its members' searches. The
/// forecasts must beat the last value, and one must equal its fit alone.
FitTiming time_fits(const std::vector<double>& values, int count, const TimingBudget& budget);

/// A forecast's own origin, and its trials'.
inline constexpr int origins_in_forecast = 21;

/// Both analog members' searches and fits for one hourly forecast from the end of `values`.
Timing time_seasonal_search(const std::vector<double>& values, ScanKind scan,
                            const TimingBudget& budget);

}  // namespace emmsp::bench
