#include "forecast/classic/intervals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include "forecast/classic/parameters.hpp"

namespace emmsp::forecasting {

void repeat_history(const Job& job, int n, std::span<double> forecast) {
  const int lag = job.settings.naive_lag(n);
  for (int h = 0, phase = 0; h < std::ssize(forecast); ++h) {
    forecast[h] = job.data.values[n - lag + phase];
    if (++phase == lag) phase = 0;
  }
}

void IntervalEstimator::gather_trials(const Job& job, const FitTable& table, int n) {
  const Prepared& data = job.data;
  std::array<int, most_trials> storage;
  for (const int t : list_trials(job, n, storage)) {
    trials_.push_back(
        {table.values(t), &data.values[t], data.filled.empty() ? nullptr : &data.filled[t]});
  }
}

/// A run with a filled value is not scored, and a trial with no other kind is dropped.
void IntervalEstimator::summarize_trials(const Runs& runs) {
  const std::size_t count = runs.count();
  summaries_.resize(2 * trials_.size() * count);
  filled_.resize(trials_.size() * count);
  for (std::size_t i = 0; i < trials_.size(); ++i) {
    const TrialForecast steps = trials_[i];
    runs.summarize(steps.forecast, &summaries_[2 * i * count]);
    runs.summarize(steps.actual, &summaries_[(2 * i + 1) * count]);
    std::fill_n(&filled_[i * count], count, 0);
    for (int h = 0; steps.filled != nullptr && h < runs.horizon; ++h)
      filled_[i * count + h / runs.step] |= steps.filled[h];
    trials_[i] = {&summaries_[2 * i * count], &summaries_[(2 * i + 1) * count],
                  &filled_[i * count]};
  }
  std::erase_if(trials_, [&](const TrialForecast& trial) {
    return std::count(trial.filled, trial.filled + count, 0) == 0;
  });
}

/// Leaves them where the upper bounds and the quantiles will be.
void IntervalEstimator::find_half_widths(const Job& job, const Runs& runs, int n, double range,
                                         Predicted& out) {
  const bool has_trials = trials_.size() >= fewest_trials;
  if (has_trials) errors_.pool(trials_, out.horizon);
  // A few trials without error may be luck, so a series that has varied still gets some width.
  const bool may_be_luck =
      has_trials && errors_.are_all_zero() && range > 0 && trials_.size() < most_trials;
  std::optional<NaiveErrors> naive;
  for (std::size_t i = out.levels; i < levels_.size(); ++i) {
    const auto widths = out.columns.subspan((i + 1) * out.horizon, out.horizon);
    if (!has_trials) std::fill(widths.begin(), widths.end(), 0.0);
    if (has_trials && errors_.half_widths(std::abs(levels_[i]), widths) && !may_be_luck) continue;
    if (!naive) naive.emplace(job.data, job.settings, n);
    // With no errors to measure, the series' range sets the width.
    if (naive->variance == 0 && !has_trials) naive->variance = range * range / n;
    // For a run of steps, this takes their errors to move as one, which is the most cautious.
    steps_.assign(runs.horizon, 0);
    naive->widen(student_.at(i, naive->degrees), steps_);
    runs.summarize(steps_.data(), steps_.data());
    for (int h = 0; h < out.horizon; ++h) widths[h] = std::max(widths[h], steps_[h]);
    out.has_naive_intervals = !may_be_luck || naive->variance > 0;
  }
}

void IntervalEstimator::finish(const Job& job, const FitTable& table, double range,
                               Predicted& out) {
  const int n = job.known_at(out.origin);
  out.is_too_short = !job.settings.can_fit(n);
  trials_.clear();
  const Runs runs(job, options_);
  steps_.resize(runs.are_steps() ? 0 : runs.horizon);
  const std::span<double> steps = runs.are_steps() ? out.values() : steps_;
  if (out.is_too_short) {
    repeat_history(job, n, steps);
  } else {
    out.found_no_window = !table.has_forecast(n);
    std::copy_n(table.values(n), runs.horizon, steps.begin());
    if (table.has_trials()) gather_trials(job, table, n);
  }

  if (!runs.are_steps()) {
    const Prepared::Limits limits = job.data.limits(n, options_);
    for (double& value : steps)
      value = std::clamp(value, limits.lowest * job.data.scale, limits.highest * job.data.scale);
    runs.summarize(steps.data(), out.columns.data());
    summarize_trials(runs);
  }
  find_half_widths(job, runs, n, range, out);
  std::copy(out.upper().begin(), out.upper().end(), out.lower().begin());
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    const double side = levels_[i] < 0 ? -1 : (levels_[i] > 0 ? 1 : 0);
    double* column = &out.columns[(i + 1) * out.horizon];
    for (int h = 0; h < out.horizon; ++h) column[h] = out.columns[h] + side * column[h];
  }
  runs.publish(job.data, out.columns, n, options_);
}

}  // namespace emmsp::forecasting
