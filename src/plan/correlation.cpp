#include "plan/correlation.hpp"

#include <algorithm>
#include <cmath>

#include "core/distribution.hpp"

namespace emmsp::plan {

LevelErrors::LevelErrors(std::span<const double> residuals, double weight) {
  sums_.reserve(residuals.size() + 1);
  levels_.reserve(residuals.size() + 1);
  for (const double residual : residuals) {
    const double gain = std::max(weight, 1.0 / static_cast<double>(levels_.size()));
    sums_.push_back(sums_.back() + residual);
    levels_.push_back(levels_.back() + gain * (residual - levels_.back()));
  }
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
  double sizes = 0;
  const double share = 1.0 / count;
  for (int t = start; t <= end; ++t)
    sizes += std::abs(share * (sums_[t + first + count] - sums_[t + first]) - levels_[t]);
  return sizes / (end - start + 1);
}

double LevelErrors::correlation_within(int count, double prior) const {
  const int points = static_cast<int>(sums_.size()) - 1;
  const int seen = std::min(count, points / 3);
  const double ratio = seen < 2 ? NAN : of_run(0, seen) / of_run(seen / 2, 1);
  if (!std::isfinite(ratio)) return prior;
  const double correlation = std::clamp((ratio * ratio * seen - 1) / (seen - 1), 0.0, 1.0);
  const double runs = 1.0 * points / count;
  return (runs * correlation + prior_step_runs * prior) / (runs + prior_step_runs);
}

StepCorrelations correlations_of_level(std::span<const double> residuals) {
  LevelErrors errors(residuals, level_weights.front());
  for (const double weight : std::span(level_weights).subspan(1)) {
    LevelErrors other(residuals, weight);
    if (other.of_run(0, 1) < errors.of_run(0, 1)) errors = std::move(other);
  }
  // A history holds few long runs, so its many short ones guide the guess at those.
  const double of_short = errors.correlation_within(short_run, prior_step_correlation);
  const double of_trend =
      trend_error_points / (trend_error_points + static_cast<double>(residuals.size() + 1));
  StepCorrelations all{};
  for (int index = 0; index < run_lengths; ++index) {
    const int count = run_length(index);
    const double seen =
        errors.correlation_within(count, count > short_run ? of_short : prior_step_correlation);
    all[index] = static_cast<float>(seen + of_trend * (1 - seen));
  }
  return all;
}

double correlation_between(double of_total, double sum, double squares, bool has_factors) {
  const double seen = (of_total * of_total - squares) / (sum * sum - squares);
  // Without two series that have erred, nothing shows that errors cancel.
  if (!std::isfinite(seen) || sum * sum <= squares * (1 + 1e-9)) return 1;
  const double of_few =
      (has_factors ? shared_effect_error : shared_error_of_few) * std::sqrt(squares) / sum;
  // Deals that take turns cancel in the residuals, as far as a line leaves them there. The model
  // knows them better, and does not err so.
  return std::min((has_factors ? std::max(seen, 0.0) : seen) + shared_model_error + of_few, 1.0);
}

}  // namespace emmsp::plan
