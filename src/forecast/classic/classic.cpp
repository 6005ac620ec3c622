#include "forecast/classic/classic.hpp"

#include <algorithm>

#include "forecast/classic/factor_fit.hpp"
#include "forecast/classic/parameters.hpp"

namespace emmsp::forecasting {

Request classic_search(const Job& job, int index, int n) {
  const ModelSettings& settings = job.settings;
  const int period = settings.period_at(n);
  const int usual_window =
      std::min(periods_in_classic_window * (period > 1 ? period : settings.horizon()),
               n / history_per_window);
  return settings.request(index, n, settings.window() != 0 ? settings.window() : usual_window);
}

void fit_classic(Fitter& fitter, std::span<const Request> requests, const FitVisitor& visit) {
  const auto data_of = [&](const Request& request) -> const Prepared& {
    return fitter.job(request.series).data;
  };
  const bool has_factors =
      std::any_of(requests.begin(), requests.end(),
                  [&](const Request& request) { return !data_of(request).factors.empty(); });
  fitter.run(requests, {.matches = has_factors}, [&](std::size_t i, const Fit& fit) {
    const Prepared& data = data_of(requests[i]);
    if (fit.has_forecast && !data.factors.empty())
      fit_with_factors(data, requests[i], fit.matches, fit.forecast);
    visit(i, fit);
  });
}

}  // namespace emmsp::forecasting
