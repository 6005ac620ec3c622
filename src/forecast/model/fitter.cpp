#include "forecast/model/fitter.hpp"

namespace emmsp::forecasting {

engine::Engine& Fitter::started_engine() {
  if (engine_has_jobs_) return *engine_;
  histories_.resize(jobs_.size());
  const auto describe = [&](std::size_t i) {
    const Prepared& data = jobs_[i].data;
    histories_[i] = {data.values, data.filled, {}, data.readings};
    // The classic model regresses on its factors on the host.
    if (is_ensemble(jobs_[i].settings.model()))
      histories_[i].factors.assign(data.factors.begin(), data.factors.end());
  };
  constexpr std::size_t worth_a_thread = 64;
  workers_.for_each("emmsp::forecast::list_histories", jobs_.size(), describe, worth_a_thread);
  if (engine_) {
    engine_->replace_series(histories_);
  } else {
    engine_.emplace(histories_);
  }
  engine_has_jobs_ = true;
  return *engine_;
}

engine::EnsembleEngine& Fitter::ensemble_engine() {
  engine::Engine& engine = started_engine();
  return ensemble_engine_ ? *ensemble_engine_ : ensemble_engine_.emplace(engine);
}

void Fitter::run(std::span<const Request> requests, const engine::FitTask& task,
                 const FitVisitor& visit) {
  const std::size_t budget = memory_share(jobs_);
  for (std::size_t begin = 0, end = 0; begin < requests.size(); begin = end) {
    for (std::size_t bytes = 0; end < requests.size() && bytes < budget; ++end) {
      bytes += 32 + sizeof(double) * requests[end].horizon;
      if (task.matches) bytes += requests[end].neighbors * sizeof(Neighbor);
    }
    engine::Results results = started_engine().run(requests.subspan(begin, end - begin), task);
    workers_.for_each("emmsp::forecast::collect", end - begin, [&](std::size_t i) {
      Fit fit{results.used[i] > 0};
      if (task.forecasts) {
        fit.forecast = std::span(results.forecasts)
                           .subspan(results.first_step[i], requests[begin + i].horizon);
      }
      if (task.matches) {
        fit.matches = std::span(results.matches).subspan(results.first_match[i], results.used[i]);
      }
      visit(begin + i, fit);
    });
  }
}

}  // namespace emmsp::forecasting
