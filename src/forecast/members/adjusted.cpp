// The analog member for series with few cycles. With the season taken out, windows at every phase
// are candidates, and not only those a whole number of periods back.
#include <vector>

#include "forecast/members/analog.hpp"
#include "forecast/members/fitter.hpp"
#include "forecast/members/seasonal.hpp"

namespace emmsp::forecasting {
namespace {

int votes_of_adjusted(const Recipe& recipe, int n) {
  const int period = recipe.period_at(n);
  return period > 1 && n < 25 * period ? 1 : 0;
}

// The seasonal index changes with the origin, so each row searches a series of its own.
void fit_adjusted_slice(Fitter& fitter, std::span<const Row> rows, const FitVisitor& visit) {
  std::vector<std::size_t> starts{0};
  for (const Row& row : rows) starts.push_back(starts.back() + row.n);
  std::vector<double> adjusted(starts.back());
  std::vector<SeasonalIndex> seasons(rows.size());
  std::vector<engine::History> histories(rows.size());
  std::vector<Request> requests(rows.size());
  fitter.workers().for_each("emmsp::forecast::adjust", rows.size(), [&](std::size_t i) {
    const Job& job = fitter.job(rows[i]);
    const int n = rows[i].n;
    const auto target = std::span(adjusted).subspan(starts[i], n);
    seasons[i] = SeasonalIndex(job.data.values.first(n), job.recipe.period());
    seasons[i].remove(job.data.values.first(n), target);
    histories[i].values = target;
    if (!job.data.filled.empty()) histories[i].filled = std::span(job.data.filled).first(n);
    Request& request = requests[i];
    request =
        job.recipe.request(static_cast<int>(i), n, std::min(window_unit(job.recipe, n), n / 3));
    request.step = request.period = 1;
    request.slots = 0;
    request.penalty = 10;
  });
  engine::Engine own_engine(histories);
  fitter.run_on(own_engine, engine::Model::ridge, requests, [&](std::size_t i, const Fit& fit) {
    seasons[i].restore(rows[i].n, fit.forecast, fit.spread);
    visit(i, fit);
  });
}

void fit_adjusted(Fitter& fitter, std::span<const Row> rows, const FitVisitor& visit) {
  const auto bytes_of = [&](std::size_t i) { return 256 + 3 * sizeof(double) * rows[i].n; };
  fitter.in_slices(rows.size(), bytes_of, [&](std::size_t begin, std::size_t count) {
    fit_adjusted_slice(fitter, rows.subspan(begin, count),
                       [&](std::size_t i, const Fit& fit) { visit(begin + i, fit); });
  });
}

}  // namespace

extern const Member adjusted_analog{"adjusted", votes_of_adjusted, fit_adjusted};

}  // namespace emmsp::forecasting
