#include "forecast/members/classic.hpp"

#include <algorithm>

#include "forecast/members/factor_fit.hpp"

namespace emmsp::forecasting {
namespace {

int classic_window(const Recipe& recipe, int n) {
  if (recipe.window() != 0) return recipe.window();
  const int period = recipe.period_at(n);
  return std::min(6 * (period > 1 ? period : recipe.horizon()), n / 3);
}

void fit_classic_rows(Fitter& fitter, std::span<const Row> rows, const FitVisitor& visit) {
  std::vector<Request> requests = fitter.requests(rows, classic_window);
  // A list of matches shows the runners-up too.
  for (Request& request : requests) {
    request.neighbors = std::max(request.neighbors, fitter.matches_wanted());
  }
  fit_classic(fitter, requests, visit);
}

}  // namespace

void fit_classic(Fitter& fitter, std::span<const Request> requests, const FitVisitor& visit) {
  fitter.run(engine::Model::affine, requests, [&](std::size_t i, const Fit& fit) {
    const Prepared& data = fitter.job({requests[i].series}).data;
    if (fit.has_forecast && !fit.forecast.empty() && !data.factors.empty()) {
      fit_with_factors(data, requests[i], fit.matches, fit.forecast);
    }
    visit(i, fit);
  });
}

extern const Member classic_member{"classic", [](const Recipe&, int) { return 1; },
                                   fit_classic_rows};

}  // namespace emmsp::forecasting
