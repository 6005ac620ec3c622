#include "forecast/series/model_settings.hpp"

#include <algorithm>

namespace emmsp::forecasting {
namespace {

int round_up(int value, int step) { return (value + step - 1) / step * step; }

}  // namespace

int horizon_for(const Options& options, const Periods& periods, int own_horizon) {
  if (own_horizon != 0) return own_horizon;
  if (options.horizon != 0) return options.horizon;
  return periods[0] == 0 ? horizon_without_period : periods[0];
}

ModelSettings::ModelSettings(const Options& options, const Periods& periods, int own_horizon)
    : model_(options.model),
      horizon_(horizon_for(options, periods, own_horizon)),
      step_(uses_kernels(model_) ? options.step : 0),
      neighbors_(options.neighbors),
      period_(std::max(periods[0], 1)),
      slots_(periods[1] / period_) {
  if (neighbors_ == 0) neighbors_ = is_ensemble(model_) ? ridge_neighbors : 1;
  *this = with_window(uses_kernels(model_) ? options.window : 0);
}

ModelSettings ModelSettings::with_window(int window) const {
  ModelSettings changed = *this;
  const int first_lag = round_up(horizon_, step_ != 0 ? step_ : period_);
  changed.window_ = window;
  changed.always_enough_ = std::max(shortest_history, window + 2 * first_lag);
  return changed;
}

bool ModelSettings::needs_windows() const {
  return model_ == Model::classic || model_ == Model::analog ||
         (model_ == Model::automatic && window_ != 0);
}

bool ModelSettings::enough(int n) const {
  const int first_lag = round_up(horizon_, step_at(n));
  if (window_ != 0) return n - window_ >= first_lag;
  return n >= shortest_history && n - n / history_per_window >= first_lag;
}

bool ModelSettings::can_fit(int n) const {
  if (needs_windows()) return can_try(n);
  if (is_ensemble(model_))
    return n >= shortest_history && n > std::min(period_, longest_awaited_period);
  return n >= (model_ == Model::naive ? 1 : period_);
}

const char* ModelSettings::demands() const {
  if (step_ != 0) return window_ != 0 ? "horizon, window and step" : "horizon and step";
  return window_ != 0 ? "horizon and window" : "horizon";
}

int ModelSettings::naive_lag(int n) const {
  // The published model repeats the last value where it finds no window.
  const bool repeats_last = model_ == Model::naive || (model_ == Model::classic && window_ != 0);
  return repeats_last || n < period_ ? 1 : period_;
}

Request ModelSettings::request(int series, int n, int window) const {
  return {series, n, horizon_, window, step_at(n), neighbors_};
}

int ModelSettings::trial_spacing(int n) const {
  return slots_ != 0 && period_at(n) > 1 ? period_ : std::max(1, horizon_ / 2);
}

int ModelSettings::latest_trial(int n) const { return n - round_up(horizon_, trial_spacing(n)); }

}  // namespace emmsp::forecasting
