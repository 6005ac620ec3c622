// The naive and seasonal naive models, which need no kernel.
#include <vector>

#include "forecast/members/fitter.hpp"

namespace emmsp::forecasting {
namespace {

void fit_naive(Fitter& fitter, std::span<const Row> rows, const FitVisitor& visit) {
  fitter.workers().for_blocks("emmsp::forecast::naive", rows.size(),
                              [&](std::size_t begin, std::size_t end) {
                                std::vector<double> forecast;
                                for (std::size_t i = begin; i < end; ++i) {
                                  const Job& job = fitter.job(rows[i]);
                                  forecast.resize(job.recipe.horizon());
                                  repeat_history(job, rows[i].n, forecast);
                                  visit(i, {true, forecast});
                                }
                              });
}

}  // namespace

void repeat_history(const Job& job, int n, std::span<double> forecast) {
  const int lag = job.recipe.naive_lag(n);
  for (int h = 0, phase = 0; h < std::ssize(forecast); ++h) {
    forecast[h] = job.data.values[n - lag + phase];
    if (++phase == lag) phase = 0;
  }
}

extern const Member naive_member{"naive", [](const Recipe&, int) { return 1; }, fit_naive};

}  // namespace emmsp::forecasting
