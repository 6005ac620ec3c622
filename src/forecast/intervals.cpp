#include "forecast/intervals.hpp"

#include <algorithm>
#include <cmath>

namespace emmsp::forecasting {

double guard_weight(std::span<const Trial> trials, int horizon) {
  double own = 0;
  double naive = 0;
  for (const Trial& trial : trials) {
    for (int h = 0; h < horizon; ++h) {
      if (trial.filled != nullptr && trial.filled[h] != 0) continue;
      const double error = trial.actual[h] - trial.forecast[h];
      const double change = trial.actual[h] - trial.actual[-1];
      own += error * error;
      naive += change * change;
    }
  }
  return naive < own ? 1 / (1 + std::pow(naive / own, 4)) : 0;
}

void TrialErrors::measure(std::span<const Trial> trials, const Setting& setting) {
  const int horizon = setting.horizon;
  const double guard = setting.guard;
  scores_.resize(trials.size() * horizon);
  error_sums_.assign(horizon, 0);
  counts_.assign(horizon, static_cast<double>(trials.size()));
  unscored_ = 0;
  double* __restrict errors = scores_.data();
  double* __restrict sums = error_sums_.data();
  for (const Trial& trial : trials) {
    const double* __restrict actual = trial.actual;
    const double* __restrict forecast = trial.forecast;
    const double last = actual[-1];
    for (int h = 0; h < horizon; ++h) {
      errors[h] = std::abs(actual[h] - forecast[h] - guard * (last - forecast[h]));
    }
    for (int h = 0; trial.filled != nullptr && h < horizon; ++h) {
      if (trial.filled[h] == 0) continue;
      errors[h] = 0;
      --counts_[h];
      ++unscored_;
    }
    for (int h = 0; h < horizon; ++h) sums[h] += errors[h];
    errors += horizon;
  }
}

void TrialErrors::weigh_steps(std::span<const Trial> trials, const Setting& setting) {
  const int horizon = setting.horizon;
  const bool has_spread = setting.spread != nullptr;
  // A step that no trial could score takes the error of the step before.
  weights_.resize(horizon);
  const auto first = std::find_if(counts_.begin(), counts_.end(), [](double n) { return n > 0; });
  double error = error_sums_[first - counts_.begin()] / *first;
  for (int h = 0; h < horizon; ++h) {
    weights_[h] = error = counts_[h] > 0 ? error_sums_[h] / counts_[h] : error;
  }
  if (has_spread) {
    pads_.assign(horizon, 0);
    for (const Trial& trial : trials) {
      for (int h = 0; h < horizon; ++h) pads_[h] += trial.spread[h];
    }
    for (int h = 0; h < horizon; ++h) {
      const double spread = pads_[h] / static_cast<double>(trials.size());
      pads_[h] = 0.05 * weights_[h] + setting.least_pad + (setting.pads_with_spread ? spread : 0);
      weights_[h] /= spread + pads_[h];
    }
  }
  typical_ = 0;
  for (const double weight : weights_) typical_ += weight;
  typical_ /= horizon;
  // Few trials say little about one step, so its weight is pulled toward 1.
  const double per_typical = 1 / std::max(typical_, 1e-280);
  for (int h = 0; h < horizon; ++h) {
    weights_[h] = (counts_[h] * weights_[h] * per_typical + 8) / (counts_[h] + 8);
  }
}

void TrialErrors::pool(std::span<const Trial> trials, const Setting& setting) {
  measure(trials, setting);
  weigh_steps(trials, setting);
  const int horizon = setting.horizon;
  units_ = weights_;
  for (int h = 0; setting.spread != nullptr && h < horizon; ++h) {
    units_[h] *= setting.spread[h] + pads_[h];
  }
  for (double& weight : weights_) weight = 1 / weight;
  double* __restrict scores = scores_.data();
  const double* __restrict per_weight = weights_.data();
  for (const Trial& trial : trials) {
    for (int h = 0; h < horizon; ++h) scores[h] *= per_weight[h];
    if (trial.spread != nullptr) {
      for (int h = 0; h < horizon; ++h) scores[h] /= trial.spread[h] + pads_[h];
    }
    scores += horizon;
  }
  order_.assign(scores_, typical_);
}

bool TrialErrors::half_widths(double level, std::span<double> widths) {
  const std::size_t count = scores_.size() - unscored_;
  const auto rank =
      static_cast<std::size_t>(std::ceil(static_cast<double>(count + 1) * level / 100));
  const double score = order_.at(unscored_ + std::clamp<std::size_t>(rank, 1, count));
  for (std::size_t h = 0; h < widths.size(); ++h) widths[h] = score * units_[h];
  return rank <= count;
}

NaiveErrors::NaiveErrors(const Prepared& data, const Recipe& recipe, int n)
    : reach(recipe.naive_lag(n)) {
  const int period = recipe.period();
  if (recipe.model() != Model::naive && n >= period + 4) lag = period;
  const int recent = 64 + 8 * std::max(recipe.horizon(), lag);
  double sum = 0;
  for (int t = std::max(lag, n - recent); t < n; ++t) {
    if (data.is_filled(t) || data.is_filled(t - lag)) continue;
    const double error = data.values[t] - data.values[t - lag];
    sum += error;
    variance += error * error;
    ++degrees;
  }
  // The mean product of two different errors estimates the squared drift without bias.
  if (degrees > 1) squared_drift = std::max(sum * sum - variance, 0.0) / degrees / (degrees - 1);
  variance /= std::max(degrees, 1);
}

void NaiveErrors::widen(double t, std::span<double> widths) const {
  for (int h = 0; h < std::ssize(widths); ++h) {
    const int steps = h / lag + 1;
    const int distance = (h / reach + 1) * reach;
    const double drifts = std::max<double>(steps, static_cast<double>(distance) / lag);
    const double square = steps * variance + (drifts * drifts - steps) * squared_drift;
    widths[h] = std::max(widths[h], t * std::sqrt(square));
  }
}

}  // namespace emmsp::forecasting
