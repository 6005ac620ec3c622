#include "forecast/fitter.hpp"

#include <algorithm>

#include "forecast/factor_fit.hpp"
#include "forecast/seasonal.hpp"

namespace emmsp::forecasting {

Fitter::Fitter(std::span<const Job> jobs, const Workers& workers, Want want)
    : jobs_(jobs), workers_(workers), budget_(memory_share(jobs)) {
  const bool is_ridge = jobs.front().recipe.is_automatic();
  const bool has_factors = std::any_of(jobs.begin(), jobs.end(),
                                       [](const Job& job) { return !job.data.factors.empty(); });
  task_.model = is_ridge ? engine::Model::ridge : engine::Model::affine;
  task_.forecasts = want == Want::forecasts;
  task_.matches = want == Want::matches || (has_factors && !is_ridge);
}

void Fitter::run(Member member, std::span<const Request> requests, const Visitor& visit) {
  for (std::size_t begin = 0, end = 0; begin < requests.size(); begin = end) {
    for (std::size_t bytes = 0; end < requests.size() && bytes < budget_; ++end) {
      bytes += bytes_for(member, requests[end]);
    }
    const auto slice = requests.subspan(begin, end - begin);
    const auto visit_slice = [&](std::size_t i, const Fit& fit) { visit(begin + i, fit); };
    if (member == Member::adjusted) {
      run_adjusted(slice, visit_slice);
    } else {
      run_plain(slice, visit_slice);
    }
  }
}

std::size_t Fitter::bytes_for(Member member, const Request& request) const {
  const std::size_t columns = task_.model == engine::Model::ridge ? 2 : 1;
  std::size_t bytes = 32 + columns * request.horizon * sizeof(double);
  if (task_.matches) bytes += request.neighbors * sizeof(Neighbor);
  // An adjusted series of its own, and what the engine keeps about it.
  if (member == Member::adjusted) bytes += 256 + 3 * sizeof(double) * request.origin;
  return bytes;
}

Fit Fitter::fit_at(engine::Results& results, std::size_t i, int horizon) const {
  Fit fit{results.used[i]};
  if (task_.forecasts) {
    fit.forecast = std::span(results.forecasts).subspan(results.first_step[i], horizon);
    if (task_.model == engine::Model::ridge) {
      fit.spread = std::span(results.spreads).subspan(results.first_step[i], horizon);
    }
  }
  if (task_.matches) {
    fit.matches = std::span(results.matches).subspan(results.first_match[i], fit.used);
  }
  return fit;
}

void Fitter::run_plain(std::span<const Request> requests, const Visitor& visit) {
  const bool is_ridge = task_.model == engine::Model::ridge;
  if (!engine_) {
    histories_.reserve(jobs_.size());
    for (const Job& job : jobs_) {
      histories_.push_back({job.data.values, job.data.filled, {}});
      if (is_ridge)
        histories_.back().factors.assign(job.data.factors.begin(), job.data.factors.end());
    }
    engine_.emplace(histories_);
  }
  engine::Results results = engine_->run(requests, task_);
  workers_.for_each("emmsp::forecast::collect", requests.size(), [&](std::size_t i) {
    const Fit fit = fit_at(results, i, requests[i].horizon);
    const Prepared& data = jobs_[requests[i].series].data;
    if (!is_ridge && task_.forecasts && !data.factors.empty() && fit.used > 0) {
      fit_with_factors(data, requests[i], fit.matches, fit.forecast);
    }
    visit(i, fit);
  });
}

// The seasonal index changes with the origin, so each request searches a series of its own.
void Fitter::run_adjusted(std::span<const Request> requests, const Visitor& visit) const {
  std::vector<Request> own(requests.begin(), requests.end());
  std::vector<std::size_t> starts{0};
  for (const Request& request : requests) starts.push_back(starts.back() + request.origin);
  std::vector<double> adjusted(starts.back());
  std::vector<SeasonalIndex> seasons(own.size());
  std::vector<engine::History> histories(own.size());
  workers_.for_each("emmsp::forecast::adjust", own.size(), [&](std::size_t i) {
    const Job& job = jobs_[own[i].series];
    const auto values = std::span(job.data.values).first(own[i].origin);
    const auto target = std::span(adjusted).subspan(starts[i], values.size());
    seasons[i] = SeasonalIndex(values, job.recipe.period());
    seasons[i].remove(values, target);
    histories[i].values = target;
    if (!job.data.filled.empty())
      histories[i].filled = std::span(job.data.filled).first(values.size());
    own[i].series = static_cast<int>(i);
  });
  engine::Results results = engine::Engine(histories).run(own, task_);
  workers_.for_each("emmsp::forecast::restore", own.size(), [&](std::size_t i) {
    const Fit fit = fit_at(results, i, own[i].horizon);
    seasons[i].restore(own[i].origin, fit.forecast, fit.spread);
    visit(i, fit);
  });
}

}  // namespace emmsp::forecasting
