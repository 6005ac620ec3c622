#include "plan/correlation.hpp"

#include <algorithm>
#include <cmath>

#include "plan/step_axis.hpp"

namespace emmsp::plan {
namespace {

/// Subtracts the line of least squares. Gaps stay.
void remove_trend(std::vector<double>& values) {
  double count = 0, times = 0, sum = 0, squares = 0, products = 0;
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (std::isnan(values[t])) continue;
    const auto time = static_cast<double>(t);
    count += 1, times += time, sum += values[t];
    squares += time * time, products += time * values[t];
  }
  const double slope =
      count > 2 ? (products - times * sum / count) / (squares - times * times / count) : 0;
  for (std::size_t t = 0; t < values.size(); ++t)
    values[t] -= sum / count + slope * (static_cast<double>(t) - times / count);
}

/// Subtracts each phase's mean, and gives the mean square error that a new point would have.
double remove_cycle(std::vector<double>& values, std::size_t period) {
  double squares = 0, freedom = 0, points = 0;
  for (std::size_t phase = 0; phase < period; ++phase) {
    double count = 0, sum = 0;
    for (std::size_t t = phase; t < values.size(); t += period) {
      if (!std::isnan(values[t])) count += 1, sum += values[t];
    }
    for (std::size_t t = phase; t < values.size(); t += period) {
      values[t] -= sum / count;
      if (!std::isnan(values[t])) squares += values[t] * values[t];
    }
    freedom += std::max(count - 1, 0.0), points += count;
  }
  return squares / freedom * (1 + static_cast<double>(period) / points);
}

}  // namespace

int error_window(const calendar::Timeline& timeline, int horizon) {
  const std::vector<int> periods = timeline.seasons().periods;
  const bool has_year = calendar::is_daily_or_coarser(timeline.frequency());
  const int cycles =
      has_year ? 3 * steps_in_year(timeline) : 8 * (periods.empty() ? 0 : periods.back());
  return std::clamp(std::max(cycles, 6 * horizon), shortest_window, longest_window);
}

std::vector<double> residuals_of(std::span<const double> history,
                                 const calendar::Timeline& timeline, std::span<const int> periods) {
  std::vector<double> plain(history.begin(), history.end());
  // The zeros before a launch say nothing of the errors since.
  std::fill(plain.begin(),
            std::ranges::find_if(plain, [](double value) { return std::abs(value) > 0; }), NAN);
  remove_trend(plain);
  std::vector<int> cycles(periods.begin(), periods.end());
  const int year =
      calendar::is_daily_or_coarser(timeline.frequency()) ? steps_in_year(timeline) : 0;
  if (std::ranges::count(cycles, year) == 0) cycles.push_back(year);
  std::vector<double> best = plain;
  double least = remove_cycle(best, 1);
  for (const int period : cycles) {
    if (period < 2 || 3 * static_cast<std::size_t>(period) > 2 * plain.size()) continue;
    std::vector<double> adjusted = plain;
    if (const double error = remove_cycle(adjusted, period); error < least)
      least = error, best = std::move(adjusted);
  }
  double before = 0;
  for (double& value : best) before = value = std::isfinite(value) ? value : before;
  return best;
}

LevelErrors::LevelErrors(std::span<const double> residuals, double weight) {
  sums_.reserve(residuals.size() + 1);
  levels_.reserve(residuals.size() + 1);
  for (const double residual : residuals) {
    const double gain = std::max(weight, 1.0 / static_cast<double>(levels_.size()));
    sums_.push_back(sums_.back() + residual);
    levels_.push_back(levels_.back() + gain * (residual - levels_.back()));
  }
}

LevelErrors LevelErrors::fitted(std::span<const double> residuals) {
  LevelErrors best(residuals, level_weights.front());
  for (const double weight : std::span(level_weights).subspan(1)) {
    LevelErrors other(residuals, weight);
    if (other.of_run(0, 1) < best.of_run(0, 1)) best = std::move(other);
  }
  return best;
}

double LevelErrors::of_run(int first, int count) const {
  const int points = static_cast<int>(sums_.size()) - 1;
  // A run that is too long or far for the history is judged by one that fits it a few times.
  const int reach = std::max(points / 3, 1);
  if (first + count > reach) {
    count = std::max(static_cast<int>(1.0 * count * reach / (first + count)), 1);
    first = reach - count;
  }
  const int start = std::max(std::min(points / 6, static_cast<int>(1 / level_weight)), 1);
  const int end = points - first - count;
  if (end < start) return 0;
  double squares = 0;
  const double share = 1.0 / count;
  for (int t = start; t <= end; ++t) {
    const double error = share * (sums_[t + first + count] - sums_[t + first]) - levels_[t];
    squares += error * error;
  }
  return std::sqrt(squares / (end - start + 1));
}

double LevelErrors::shrunk_correlation(int first, int count, double prior) const {
  const int points = static_cast<int>(sums_.size()) - 1;
  const int seen = std::min(count, points / 3);
  first = std::min(first, points / 3 - seen);
  const double ratio = seen < 2 ? NAN : of_run(first, seen) / of_run(first + seen / 2, 1);
  if (!std::isfinite(ratio)) return prior;
  const double correlation = std::max((ratio * ratio * seen - 1) / (seen - 1), 0.0);
  const double runs = 1.0 * (points - first) / count;
  return (runs * correlation + prior_step_runs * prior) / (runs + prior_step_runs);
}

// A history holds few long runs, so its many short ones guide the guess at those.
double LevelErrors::correlation_within(int first, int count) const {
  double correlation =
      shrunk_correlation(first, std::min(count, short_run), prior_step_correlation);
  if (count > short_run) correlation = shrunk_correlation(first, count, correlation);
  const double of_trend =
      trend_error_points / (trend_error_points + static_cast<double>(sums_.size()));
  return std::min(correlation + of_trend * (1 - correlation), 0.999);
}

double correlation_between(double of_total, double sum, double squares, bool has_factors) {
  const double seen = (of_total * of_total - squares) / (sum * sum - squares);
  // Without two series that have erred, nothing shows that errors cancel.
  if (!std::isfinite(seen) || sum * sum <= squares * (1 + 1e-9)) return 1;
  const double of_few =
      (has_factors ? shared_effect_error : shared_error_of_few) * std::sqrt(squares) / sum;
  // Deals that take turns cancel in the past values, but the model knows of them and does not err
  // so.
  return std::min((has_factors ? std::max(seen, 0.0) : seen) + shared_model_error + of_few, 1.0);
}

}  // namespace emmsp::plan
