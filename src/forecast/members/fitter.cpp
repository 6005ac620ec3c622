#include "forecast/members/fitter.hpp"

#include <algorithm>

namespace emmsp::forecasting {
namespace {

Fit fit_at(engine::Results& results, const engine::Task& task, std::size_t i,
           const Request& request) {
  Fit fit{.has_forecast = results.used[i] > 0, .window = request.window};
  if (task.forecasts) {
    fit.forecast = std::span(results.forecasts).subspan(results.first_step[i], request.horizon);
    if (task.model == engine::Model::ridge) {
      fit.spread = std::span(results.spreads).subspan(results.first_step[i], request.horizon);
    }
  }
  if (task.matches) {
    fit.matches = std::span(results.matches).subspan(results.first_match[i], results.used[i]);
  }
  return fit;
}

}  // namespace

Fitter::Fitter(std::span<const Job> jobs, const Workers& workers, int matches_wanted)
    : jobs_(jobs),
      workers_(workers),
      matches_wanted_(matches_wanted),
      has_factors_(std::any_of(jobs.begin(), jobs.end(),
                               [](const Job& job) { return !job.data.factors.empty(); })),
      budget_(memory_share(jobs)) {}

std::vector<Request> Fitter::requests(std::span<const Row> rows,
                                      int (*window)(const Recipe&, int)) const {
  std::vector<Request> made;
  made.reserve(rows.size());
  for (const Row& row : rows) {
    const Recipe& recipe = job(row).recipe;
    made.push_back(recipe.request(row.job, row.n, window(recipe, row.n)));
  }
  return made;
}

void Fitter::run(engine::Model model, std::span<const Request> requests, const FitVisitor& visit) {
  if (requests.empty()) return;
  if (!engine_) {
    histories_.reserve(jobs_.size());
    for (const Job& job : jobs_) {
      histories_.push_back({job.data.values, job.data.filled, {}});
      if (model == engine::Model::affine) continue;
      histories_.back().factors.assign(job.data.factors.begin(), job.data.factors.end());
    }
    engine_.emplace(histories_);
  }
  run_on(*engine_, model, requests, visit);
}

void Fitter::run_on(engine::Engine& engine, engine::Model model, std::span<const Request> requests,
                    const FitVisitor& visit) const {
  const bool is_ridge = model == engine::Model::ridge;
  // The classic model regresses on its factors on the host, from the matches.
  const engine::Task task{.model = model,
                          .forecasts = matches_wanted_ == 0,
                          .matches = matches_wanted_ > 0 || (has_factors_ && !is_ridge)};
  const auto bytes_of = [&](std::size_t i) {
    return 32 + (is_ridge ? 2 : 1) * sizeof(double) * requests[i].horizon +
           (task.matches ? requests[i].neighbors * sizeof(Neighbor) : 0);
  };
  in_slices(requests.size(), bytes_of, [&](std::size_t begin, std::size_t count) {
    engine::Results results = engine.run(requests.subspan(begin, count), task);
    workers_.for_each("emmsp::forecast::collect", count, [&](std::size_t i) {
      visit(begin + i, fit_at(results, task, i, requests[begin + i]));
    });
  });
}

}  // namespace emmsp::forecasting
