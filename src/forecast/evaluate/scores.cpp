#include "forecast/evaluate/scores.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "forecast/evaluate/parameters.hpp"
#include "forecast/prepare/prepared.hpp"

namespace emmsp::forecasting {
namespace {

constexpr double no_score = std::numeric_limits<double>::quiet_NaN();

std::size_t stretch_count(std::size_t origins) {
  return std::min<std::size_t>(origins, most_error_stretches);
}

std::size_t stretch_of(std::size_t origin, std::size_t origins) {
  return origin * stretch_count(origins) / origins;
}

/// The divisor of MASE, in units of 1 / scale.
double mean_seasonal_change(std::span<const double> history, std::size_t period, double scale) {
  double sum = 0;
  std::size_t count = 0;
  for (std::size_t t = period; t < history.size(); ++t) {
    const double change = std::abs(history[t] * scale - history[t - period] * scale);
    if (!std::isfinite(change)) continue;
    sum += change;
    ++count;
  }
  return sum > 0 ? sum / static_cast<double>(count) : no_score;
}

/// The same for a summary: between the statistics of runs about a period apart.
double mean_seasonal_change(std::span<const double> history, std::size_t period, Runs runs,
                            double scale) {
  if (runs.are_steps()) return mean_seasonal_change(history, period, scale);
  runs.step = std::min(runs.step, runs.horizon);
  runs.horizon = static_cast<int>(history.size()) / runs.step * runs.step;
  std::vector<double> summaries(runs.count());
  runs.summarize(history.last(runs.horizon).data(), summaries.data());
  return mean_seasonal_change(summaries, (period + runs.step - 1) / runs.step, scale);
}

}  // namespace

ScoreSums::ScoreSums(std::span<const double> actual, std::span<const double> forecast,
                     double scale) {
  for (std::size_t h = 0; h < forecast.size(); ++h) {
    if (!std::isfinite(actual[h])) continue;
    const double real = actual[h] * scale;
    const double guess = forecast[h] * scale;
    const double error = std::abs(real - guess);
    count += 1;
    absolute += error;
    squared += error * error;
    excess += guess - real;
    magnitude += std::abs(real);
    if (error > 0) relative += error / (std::abs(real) + std::abs(guess));
  }
}

void ScoreSums::add_deciles(std::span<const double> actual, std::span<const double> quantiles,
                            double scale) {
  for (int decile = 0; decile < deciles; ++decile) {
    const double probability = (decile + 1) / 10.0;
    for (std::size_t h = 0; h < actual.size(); ++h) {
      if (!std::isfinite(actual[h])) continue;
      const double miss = actual[h] * scale - quantiles[decile * actual.size() + h] * scale;
      pinball += miss * (miss < 0 ? probability - 1 : probability);
    }
  }
}

ScoreSums& ScoreSums::operator+=(const ScoreSums& other) {
  count += other.count;
  absolute += other.absolute;
  squared += other.squared;
  relative += other.relative;
  excess += other.excess;
  magnitude += other.magnitude;
  pinball += other.pinball;
  return *this;
}

double ScoreSums::mae(double scale) const {
  return count > 0 ? absolute / count / scale : no_score;
}

void count_covered(const Prediction& prediction, std::span<int> covered) {
  const std::size_t horizon = prediction.actual.size();
  for (std::size_t level = 0; level < covered.size(); ++level) {
    const double* lower = &prediction.lower[level * horizon];
    const double* upper = &prediction.upper[level * horizon];
    int count = 0;
    for (std::size_t h = 0; h < horizon; ++h) {
      const double actual = prediction.actual[h];
      count += static_cast<int>(lower[h] <= actual) & static_cast<int>(actual <= upper[h]);
    }
    covered[level] = count;
  }
}

Scorer::Scorer(std::span<const double> values, std::span<const int> origins, int period,
               const Runs& runs, std::size_t levels, bool has_breakdown)
    : scale_(safe_scale(values)),
      naive_mae_(mean_seasonal_change(values.first(origins.front()), period, runs, scale_)),
      origins_(origins.size()),
      covered_(levels),
      by_step_(has_breakdown ? runs.count() : 0),
      by_stretch_(has_breakdown ? stretch_count(origins_) : 0) {}

void Scorer::add(const Prediction& prediction, const ScoreSums& error_sums,
                 std::span<const int> covered) {
  total_ += error_sums;
  for (std::size_t level = 0; level < covered.size(); ++level) covered_[level] += covered[level];
  if (!by_stretch_.empty()) {
    by_stretch_[stretch_of(added_ + skipped_, origins_)] += error_sums;
    // A vintage may have a horizon of its own.
    for (std::size_t h = 0; h < std::min(by_step_.size(), prediction.values.size()); ++h) {
      by_step_[h] +=
          ScoreSums(prediction.actual.subspan(h, 1), prediction.values.subspan(h, 1), scale_);
    }
  }
  ++added_;
}

void Scorer::skip() { ++skipped_; }

Score Scorer::score(Model model) const {
  const double count = total_.count > 0 ? total_.count : no_score;
  Score score;
  score.model = model;
  score.origins = added_;
  score.mae = total_.mae(scale_);
  score.rmse = std::sqrt(total_.squared / count) / scale_;
  score.smape = 200 * total_.relative / count;
  score.mase = total_.absolute / count / naive_mae_;
  const double magnitude = total_.magnitude > 0 ? total_.magnitude : no_score;
  score.wape = 100 * total_.absolute / magnitude;
  score.bias = 100 * total_.excess / magnitude;
  score.crps = 2 * total_.pinball / deciles / magnitude;
  for (const double covered : covered_) score.coverage.push_back(100 * covered / count);
  for (const ScoreSums& error_sums : by_step_) score.mae_by_step.push_back(error_sums.mae(scale_));
  for (const ScoreSums& error_sums : by_stretch_)
    score.mae_by_stretch.push_back(error_sums.mae(scale_));
  return score;
}

std::vector<std::size_t> stretch_starts(std::span<const int> origins) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < origins.size(); ++i) {
    if (stretch_of(i, origins.size()) == starts.size()) starts.push_back(origins[i]);
  }
  return starts;
}

}  // namespace emmsp::forecasting
