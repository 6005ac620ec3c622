#include "forecast/predictor.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace emmsp::forecasting {
namespace {

constexpr std::size_t fewest_trials = 4;

}  // namespace

void repeat_history(const Job& job, int n, std::span<double> forecast) {
  const int lag = job.recipe.naive_lag(n);
  for (int h = 0, phase = 0; h < std::ssize(forecast); ++h) {
    forecast[h] = job.data.values[n - lag + phase];
    if (++phase == lag) phase = 0;
  }
}

void Predictor::gather_trials(const Job& job, const FitTable& table, int n) {
  const bool is_automatic = job.recipe.is_automatic();
  const Prepared& data = job.data;
  std::array<int, most_trials> storage;
  for (const int t : list_trials(job, n, storage)) {
    if (is_automatic && !table.found_windows(t)) continue;
    Trial& trial = trials_.emplace_back();
    trial.forecast = table.values(t);
    trial.actual = &data.values[t];
    if (is_automatic) trial.spread = trial.forecast + job.recipe.horizon();
    if (!data.filled.empty()) trial.filled = &data.filled[t];
  }
}

/// Blends a naive forecast in, and returns the weight of the last value.
double Predictor::guard(const Job& job, int n, Predicted& out) {
  const std::span<double> values = out.values();
  if (trials_.empty()) {
    out.is_averaged = true;
    repeat_history(job, n, values);
    const double* own = out.table->values(n);
    for (int h = 0; h < out.horizon; ++h) values[h] = (values[h] + own[h]) / 2;
    return 0;
  }
  const double weight = guard_weight(trials_, out.horizon);
  for (double& value : values) value += weight * (job.data.values[n - 1] - value);
  return weight;
}

/// Leaves the half-widths where the upper bounds will be.
void Predictor::find_half_widths(const Job& job, int n, double guard, Predicted& out) {
  const bool has_trials = trials_.size() >= fewest_trials;
  if (has_trials) {
    const double* spread = job.recipe.is_automatic() ? out.table->values(n) + out.horizon : nullptr;
    errors_.pool(trials_, {out.horizon, guard, spread, std::max(1e-9 * out.range, 1e-280),
                           n < 100 * job.recipe.period_at(n)});
  }
  // A few flawless trials do not show that a series which has varied will stay put.
  const bool may_be_luck =
      has_trials && errors_.are_all_zero() && out.range > 0 && trials_.size() < most_trials;
  std::optional<NaiveErrors> naive;
  for (std::size_t level = 0; level < options_.levels.size(); ++level) {
    const auto widths = out.upper().subspan(level * out.horizon, out.horizon);
    if (!has_trials) std::fill(widths.begin(), widths.end(), 0.0);
    if (has_trials && errors_.half_widths(options_.levels[level], widths) && !may_be_luck) continue;
    if (!naive) naive.emplace(job.data, job.recipe, n);
    if (naive->variance == 0 && !has_trials) {
      // The range is all there is to go by, and for want of that, the step up from dropped zeros.
      const double range = out.range == 0 && job.data.starts_late ? job.data.values[0] : out.range;
      naive->variance = range * range / n;
    }
    naive->widen(student_.at(level, naive->degrees), widths);
    out.has_naive_intervals = !may_be_luck || naive->variance > 0;
  }
}

void Predictor::predict(const Job& job, Predicted& out) {
  const int n = job.known_at(out.origin);
  if (n <= 0) {  // All that this origin knows is zeros.
    std::fill(out.columns.begin(), out.columns.end(), 0.0);
    return job.data.publish(out.columns, n, options_.floor);
  }
  const bool can_fit = job.recipe.can_fit(n);
  const bool is_automatic = job.recipe.is_automatic();
  out.has_stand_in = !can_fit || !out.table->found_windows(n);
  trials_.clear();
  double weight = 0;
  if (!can_fit || (is_automatic && out.has_stand_in)) {
    repeat_history(job, n, out.values());
  } else {
    std::copy_n(out.table->values(n), out.horizon, out.columns.begin());
    if (out.table->has_trials()) gather_trials(job, *out.table, n);
    if (is_automatic) weight = guard(job, n, out);
  }

  if (!options_.levels.empty()) find_half_widths(job, n, weight, out);
  const std::span<const double> values = out.values();
  const std::span<double> lower = out.lower();
  const std::span<double> upper = out.upper();
  for (std::size_t first = 0; first < upper.size(); first += values.size()) {
    for (std::size_t h = 0; h < values.size(); ++h) {
      lower[first + h] = values[h] - upper[first + h];
      upper[first + h] += values[h];
    }
  }
  job.data.publish(out.columns, n, options_.floor);
}

}  // namespace emmsp::forecasting
