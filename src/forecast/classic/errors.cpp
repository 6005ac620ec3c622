#include "forecast/classic/errors.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include "forecast/classic/parameters.hpp"

namespace emmsp::forecasting {

namespace {

/// Some neighbouring steps of the horizon. Their number is fixed, so that sums over the trials
/// stay in vector registers.
template <int Width>
struct Strip {
  using Lanes = Eigen::Array<double, Width, 1>;
  static constexpr int width = Width;
  int first;

  Lanes of(const double* by_step) const { return Lanes::Map(by_step + first); }
  auto in(std::vector<double>& by_step) const { return Lanes::Map(&by_step[first]); }

  /// 1 where the trial's actual value is real, else 0.
  [[nodiscard]] Lanes real_in(const TrialForecast& trial) const {
    Lanes real;
    for (int i = 0; i < Width; ++i) real[i] = trial.filled[first + i] == 0;
    return real;
  }
};

template <class Work>
void for_each_strip(int horizon, const Work& work) {
  int h = 0;
  for (; h + 8 <= horizon; h += 8) work(Strip<8>{h});
  for (; h + 2 <= horizon; h += 2) work(Strip<2>{h});
  if (h < horizon) work(Strip<1>{h});
}

}  // namespace

void TrialErrors::measure(std::span<const TrialForecast> trials, int horizon) {
  scores_.resize(trials.size() * horizon);
  error_sums_.resize(horizon);
  counts_.resize(horizon);
  unscored_ = scores_.size();
  for_each_strip(horizon, [&](auto strip) {
    using Lanes = typename decltype(strip)::Lanes;
    const bool has_gaps = trials.front().filled != nullptr;
    double* scores = &scores_[strip.first * trials.size()];
    Lanes sums = Lanes::Zero();
    Lanes counts = Lanes::Constant(has_gaps ? 0 : static_cast<double>(trials.size()));
    for (const TrialForecast& trial : trials) {
      Lanes errors = (strip.of(trial.actual) - strip.of(trial.forecast)).abs();
      if (has_gaps) {
        const Lanes real = strip.real_in(trial);
        errors *= real;
        counts += real;
      }
      sums += errors;
      Lanes::Map(scores) = errors;
      scores += strip.width;
    }
    strip.in(error_sums_) = sums;
    strip.in(counts_) = counts;
    unscored_ -= static_cast<std::size_t>(counts.sum());
  });
}

void TrialErrors::weigh_steps(int horizon) {
  // A step that no trial could score takes the error of the step before.
  weights_.resize(horizon);
  const auto first = std::find_if(counts_.begin(), counts_.end(), [](double n) { return n > 0; });
  double error = error_sums_[first - counts_.begin()] / *first;
  for (int h = 0; h < horizon; ++h) {
    weights_[h] = error = counts_[h] > 0 ? error_sums_[h] / counts_[h] : error;
  }
  typical_ = 0;
  for (const double weight : weights_) typical_ += weight;
  typical_ /= horizon;
  // Few trials say little about one step, so its weight is pulled toward 1.
  const double per_typical = 1 / std::max(typical_, least_typical_error);
  for (int h = 0; h < horizon; ++h) {
    weights_[h] = (counts_[h] * weights_[h] * per_typical + prior_step_trials) /
                  (counts_[h] + prior_step_trials);
  }
}

void TrialErrors::pool(std::span<const TrialForecast> trials, int horizon) {
  measure(trials, horizon);
  weigh_steps(horizon);
  for_each_strip(horizon, [&](auto strip) {
    using Lanes = typename decltype(strip)::Lanes;
    const Lanes per_weight = strip.in(weights_).inverse();
    double* scores = &scores_[strip.first * trials.size()];
    for (std::size_t i = 0; i < trials.size(); ++i)
      Lanes::Map(scores + i * strip.width) *= per_weight;
  });
  order_.assign(scores_, typical_);
}

bool TrialErrors::half_widths(double level, std::span<double> widths) {
  const std::size_t count = scores_.size() - unscored_;
  const auto rank =
      static_cast<std::size_t>(std::ceil(static_cast<double>(count + 1) * level / 100));
  const double score = order_.at(unscored_ + std::clamp<std::size_t>(rank, 1, count));
  for (std::size_t h = 0; h < widths.size(); ++h) widths[h] = score * weights_[h];
  return rank <= count;
}

NaiveErrors::NaiveErrors(const Prepared& data, const ModelSettings& settings, int n)
    : reach(settings.naive_lag(n)) {
  const int period = settings.period();
  if (settings.model() != Model::naive && n >= period + fewest_trials) lag = period;
  const int recent = naive_error_values + naive_error_horizons * std::max(settings.horizon(), lag);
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
