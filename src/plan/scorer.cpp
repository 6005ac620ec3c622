#include "plan/scorer.hpp"

#include <algorithm>

namespace emmsp::plan {

void EstimateScorer::add(std::span<const Estimate> rows) {
  ++origins_;
  for (const Estimate& row : rows) {
    const double error = std::abs(row.actual - row.point);
    if (std::isnan(error)) continue;
    count_ += 1;
    absolute_ += error;
    root_of_squares_ = std::hypot(root_of_squares_, error);
    if (error > 0) relative_ += error / (std::abs(row.actual) + std::abs(row.point));
    excess_ += row.point - row.actual;
    size_ += std::abs(row.actual);
    for (std::size_t l = 0; l < levels_.size(); ++l) {
      const bool is_inside = row.bound(2 * l, 0.5 - levels_[l] / 200) <= row.actual &&
                             row.actual <= row.bound(2 * l + 1, 0.5 + levels_[l] / 200);
      covered_[l] += is_inside ? 1 : 0;
    }
    for (int decile = 1; decile < knot_count - 1; ++decile) {
      const double miss = row.actual - row.distribution.knots[decile];
      pinball_ += miss * (knot_probability(decile) - (miss < 0 ? 1 : 0)) / (knot_count - 2);
    }
  }
}

Score EstimateScorer::score(Model model, double usual_change) const {
  const double count = count_ > 0 ? count_ : NAN, size = size_ > 0 ? size_ : NAN;
  Score score{.model = model,
              .origins = origins_,
              .mae = absolute_ / count,
              .rmse = root_of_squares_ / std::sqrt(count),
              .smape = 200 * relative_ / count,
              .mase = absolute_ / count / usual_change,
              .wape = 100 * absolute_ / size,
              .bias = 100 * excess_ / size,
              .crps = 2 * pinball_ / size};
  for (const double covered : covered_) score.coverage.push_back(100 * covered / count);
  return score;
}

double usual_change(std::span<const double> history, int period, int points,
                    std::optional<Statistic> statistic) {
  std::vector<double> runs;
  for (std::size_t end = history.size(); end >= static_cast<std::size_t>(points); end -= points) {
    const std::span run = history.subspan(end - points, points);
    const bool has_gap = std::ranges::any_of(run, [](double value) { return std::isnan(value); });
    runs.push_back(has_gap ? NAN : estimate_of({run}, {-1.0 * points, 0}, statistic).point);
  }
  const std::size_t apart = (std::max(period, 1) + points - 1) / points;
  double sum = 0, count = 0;
  for (std::size_t i = apart; i < runs.size(); ++i) {
    if (const double change = std::abs(runs[i] - runs[i - apart]); !std::isnan(change))
      sum += change, count += 1;
  }
  return sum > 0 ? sum / count : NAN;
}

}  // namespace emmsp::plan
