#include "forecast/recipe.hpp"

#include <algorithm>

namespace emmsp::forecasting {
namespace {

constexpr int horizon_without_period = 12;
constexpr int ridge_neighbors = 400;
constexpr int shortest_history = 9;

int round_up(int value, int step) { return (value + step - 1) / step * step; }

}  // namespace

int horizon_for(const Options& options, std::span<const int> periods) {
  if (options.horizon != 0) return options.horizon;
  return periods.empty() ? horizon_without_period : periods[0];
}

Recipe::Recipe(const Options& options, std::span<const int> periods)
    : model_(options.model),
      horizon_(horizon_for(options, periods)),
      step_(uses_kernels(model_) ? options.step : 0),
      neighbors_(options.neighbors),
      period_(periods.empty() ? 1 : periods[0]),
      slots_(periods.size() == 2 ? periods[1] / periods[0] : 0) {
  if (neighbors_ == 0) neighbors_ = is_automatic() ? ridge_neighbors : 1;
  *this = with_window(uses_kernels(model_) ? options.window : 0);
}

Recipe Recipe::with_window(int window) const {
  Recipe changed = *this;
  const int first_lag = round_up(horizon_, step_ != 0 ? step_ : period_);
  changed.window_ = window;
  changed.always_enough_ = std::max(shortest_history, window + 2 * first_lag);
  return changed;
}

bool Recipe::enough(int n) const {
  const int first_lag = round_up(horizon_, step_at(n));
  if (window_ != 0) return n - window_ >= first_lag;
  return n >= shortest_history && n - n / 3 >= first_lag;
}

bool Recipe::can_fit(int n) const {
  if (uses_kernels(model_)) return can_try(n);
  return n >= (model_ == Model::naive ? 1 : period_);
}

const char* Recipe::demands() const {
  if (step_ != 0) return window_ != 0 ? "horizon, window and step" : "horizon and step";
  return window_ != 0 ? "horizon and window" : "horizon";
}

int Recipe::naive_lag(int n) const {
  // The published model repeats the last value where it finds no window.
  const bool repeats_last = model_ == Model::naive || (model_ == Model::classic && window_ != 0);
  return repeats_last || n < period_ ? 1 : period_;
}

std::optional<MemberFit> Recipe::member(Member which, int series, int n) const {
  if ((which == Member::only) != (window_ != 0 || !is_automatic())) return std::nullopt;
  const int period = period_at(n);
  MemberFit fit{{series, n, horizon_, window_, step_at(n), neighbors_, period}};
  Request& request = fit.request;
  request.slots = period > 1 ? slots_ : 0;
  if (which == Member::only) {
    if (window_ == 0) request.window = std::min(6 * (period > 1 ? period : horizon_), n / 3);
    return fit;
  }

  const int unit = period >= 12 ? period : std::max({period, horizon_, 6});
  const bool has_long = n / 3 > unit;
  request.window = std::min(which == Member::long_window ? 7 * unit : unit, n / 3);
  if (which == Member::short_window && !has_long) fit.votes = 2;
  if (which == Member::long_window && !has_long) return std::nullopt;
  if (which == Member::adjusted) {
    if (period == 1 || n >= 25 * period) return std::nullopt;
    request.step = request.period = 1;
    request.slots = 0;
    request.penalty = 10;
  }
  return fit;
}

int Recipe::trial_spacing(int n) const {
  return slots_ != 0 && period_at(n) > 1 ? period_ : std::max(1, horizon_ / 2);
}

int Recipe::latest_trial(int n) const { return n - round_up(horizon_, trial_spacing(n)); }

}  // namespace emmsp::forecasting
