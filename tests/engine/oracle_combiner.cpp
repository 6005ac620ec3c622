// The combiner by brute force.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "engine/oracle_members.hpp"

namespace emmsp::oracle {
namespace {

using Numbers = std::vector<double>;
using Rows = std::vector<std::vector<Distribution>>;

void normalize(Numbers& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
}

class Panel {
 public:
  Panel(const Repaired& series, const engine::CombinationPlan& plan, const Combination& task,
        Rows rows)
      : series_(series),
        plan_(plan),
        task_(task),
        rows_(std::move(rows)),
        members_(plan.members.size()),
        trials_(std::span(plan.trials).subspan(task.first_trial, task.trials)) {
    for (std::size_t m = 0; m < members_; ++m) rescale(m, stretch_of(m));
  }

  /// Before they are rounded or kept apart.
  [[nodiscard]] Step step_at(int h) const {
    Numbers shares = weights_at(h, false);
    favour_sure_and_agreeing(shares, h);
    yield_to_shift(shares);
    Step step;
    const double median = average(shares, h, [](const Step& own) { return own.quantiles[5]; });
    const double scatter =
        average(shares, h, [&](const Step& own) { return std::pow(own.quantiles[5] - median, 2); });
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
      const double mean = average(shares, h, [&](const Step& own) { return own.quantiles[i]; });
      const double apart =
          std::hypot(0.95 * (mean - median), std::sqrt(scatter / 2) * student_4(probabilities[i]));
      step.quantiles[i] = median + (i < 5 ? -apart : apart);
    }
    shares = weights_at(h, true);
    yield_to_shift(shares);
    step.mean = average(shares, h, [](const Step& own) { return own.mean; });
    return step;
  }

 private:
  [[nodiscard]] bool plays(int row, std::size_t m) const { return !rows_[row][m].steps.empty(); }

  [[nodiscard]] bool is_scored(const TrialRow& trial, int h) const {
    return trial.origin + h < task_.origin && !std::isnan(series_.readings[trial.origin + h]);
  }

  [[nodiscard]] double stretch_of(std::size_t m) const {
    double errors = 0, spreads = 0, count = 0;
    for (const TrialRow& trial : trials_) {
      count += plays(trial.row, m);
      for (int h = 0; h < task_.horizon; ++h) {
        if (!plays(trial.row, m) || !is_scored(trial, h)) continue;
        const auto& quantiles = rows_[trial.row][m].steps[h].quantiles;
        errors += std::abs(series_.values[trial.origin + h] - quantiles[5]);
        spreads += (quantiles[9] - quantiles[1]) / (2 * 1.05 * student_4(0.9));
      }
    }
    const double stretch =
        spreads > 0 ? std::pow(std::min(errors / spreads, 16.0), count / (count + 4)) : 1;
    return plan_.members[m].is_overconfident ? stretch : std::pow(std::max(stretch, 1.0), 0.4);
  }

  void rescale(std::size_t m, double stretch) {
    for (auto& row : rows_) {
      for (Step& step : row[m].steps) {
        const double median = step.quantiles[5];
        for (double& value : step.quantiles) {
          value = std::clamp(std::lerp(median, value, stretch), task_.lowest, task_.highest);
        }
        step.mean = std::clamp(step.mean, task_.lowest, task_.highest);
      }
    }
  }

  static double loss_of(const Step& step, double actual, bool of_mean) {
    double pinball = 0;
    for (int i = 1; i <= 9; ++i) {
      pinball += (actual - step.quantiles[i]) * (probabilities[i] - (actual < step.quantiles[i]));
    }
    return of_mean ? std::pow(actual - step.mean, 2) : pinball;
  }

  [[nodiscard]] double distance(int h) const {
    return std::log(1 + h / (1 + task_.horizon / 24.0));
  }

  /// By member: its loss, the mean loss of those it met, and its number of trials.
  struct Record {
    Numbers own, usual, count;
  };

  /// Averaged over the steps near one of 8 nodes.
  [[nodiscard]] Record record_at(int node, bool of_mean) const {
    Numbers nearness(task_.horizon);
    for (int h = 0; h < task_.horizon; ++h) {
      nearness[h] =
          std::exp(-std::pow((distance(h) - distance(task_.horizon - 1) * node / 7) / 0.7, 2) / 2);
    }
    normalize(nearness);
    Record record{Numbers(members_), Numbers(members_), Numbers(members_)};
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      const TrialRow& trial = trials_[i];
      for (int h = 0; h < task_.horizon; ++h) {
        if (!is_scored(trial, h)) continue;
        Numbers losses(members_);
        double present = 0;
        for (std::size_t m = 0; m < members_; ++m) {
          if (!plays(trial.row, m)) continue;
          losses[m] =
              loss_of(rows_[trial.row][m].steps[h], series_.values[trial.origin + h], of_mean);
          ++present;
        }
        const double weight = nearness[h] * std::pow(0.97, i);
        for (std::size_t m = 0; m < members_; ++m) {
          if (!plays(trial.row, m)) continue;
          record.own[m] += weight * losses[m];
          record.usual[m] += weight * std::accumulate(losses.begin(), losses.end(), 0.0) / present;
          record.count[m] += weight;
        }
      }
    }
    return record;
  }

  [[nodiscard]] Numbers node_weights(int node, bool of_mean) const {
    const auto most = [](const Numbers& all) { return *std::max_element(all.begin(), all.end()); };
    const double trials =
        (most(record_at(7, of_mean).count) + most(record_at(4, of_mean).count)) / 2;
    double evidence = trials * std::min(1.0, 1.0 * task_.spacing / task_.horizon);
    if (task_.is_sparse && !trials_.empty()) {
      const auto values = series_.values.begin();
      const auto zeros = std::count(values + trials_.back().origin, values + task_.origin, 0.0);
      evidence =
          std::min(evidence, static_cast<double>(task_.origin - trials_.back().origin - zeros));
    }
    const double sharpness = 4 * std::sqrt(evidence);
    const double pad = 1e-3 * most(record_at(6, of_mean).usual) + 1e-300;
    const Record record = record_at(node, of_mean);
    Numbers weights(members_);
    for (std::size_t m = 0; m < members_; ++m) {
      const Standing& standing = plan_.members[m];
      const double prior = of_mean && task_.is_sparse
                               ? standing.mean_prior
                               : standing.prior + standing.per_cycles * task_.log_cycles +
                                     task_.is_fine * standing.when_fine +
                                     task_.is_sparse * standing.when_sparse;
      const double ratio = (record.own[m] + pad) / (record.usual[m] + pad);
      const double credit = ratio < 1 ? record.count[m] / most(record.count) : 1;
      if (plays(task_.row, m)) weights[m] = std::exp(prior) * std::pow(ratio, -sharpness * credit);
    }
    normalize(weights);
    return weights;
  }

  [[nodiscard]] Numbers weights_at(int h, bool of_mean) const {
    const double place = h == 0 ? 0 : 7 * distance(h) / distance(task_.horizon - 1);
    const int node = std::min(static_cast<int>(place), 6);
    Numbers weights = node_weights(node, of_mean);
    const Numbers next = node_weights(node + 1, of_mean);
    for (std::size_t m = 0; m < members_; ++m)
      weights[m] = std::lerp(weights[m], next[m], place - node);
    return weights;
  }

  [[nodiscard]] double average(const Numbers& shares, int h,
                               const std::function<double(const Step&)>& value) const {
    double sum = 0;
    for (std::size_t m = 0; m < members_; ++m) {
      if (plays(task_.row, m)) sum += shares[m] * value(rows_[task_.row][m].steps[h]);
    }
    return sum;
  }

  void favour_sure_and_agreeing(Numbers& shares, int h) const {
    const auto reach = [](const Step& own) { return (own.quantiles[9] - own.quantiles[1]) / 2; };
    const double consensus = average(shares, h, [](const Step& own) { return own.quantiles[5]; });
    const double unit = average(shares, h, reach) + 1e-3 * task_.usual_change;
    for (std::size_t m = 0; m < members_; ++m) {
      if (!plays(task_.row, m)) continue;
      const Step& own = rows_[task_.row][m].steps[h];
      shares[m] /= std::sqrt((1 + 2 * std::abs(own.quantiles[5] - consensus) / unit) *
                             (0.1 + reach(own) / unit));
    }
    normalize(shares);
    for (double& share : shares) share = std::max(share - 1e-3, 0.0);
    normalize(shares);
  }

  void yield_to_shift(Numbers& shares) const {
    const auto& row = rows_[task_.row];
    const auto surest = std::max_element(row.begin(), row.end(), [](const auto& a, const auto& b) {
      return a.shift_belief < b.shift_belief;
    });
    for (double& share : shares) share *= 1 - surest->shift_belief;
    shares[surest - row.begin()] += surest->shift_belief;
  }

  const Repaired& series_;
  const engine::CombinationPlan& plan_;
  const Combination& task_;
  Rows rows_;
  std::size_t members_;
  std::span<const TrialRow> trials_;
};

/// Linear in the deviate between the known quantiles, and from the median past them.
double interpolated(const Step& step, double deviate) {
  const auto along = [&](int a, int b) {
    const double from = student_4(probabilities[a]);
    return std::lerp(step.quantiles[a], step.quantiles[b],
                     (deviate - from) / (student_4(probabilities[b]) - from));
  };
  if (deviate < student_4(probabilities[0])) return along(5, 0);
  for (int i = 1; i <= 10; ++i) {
    if (deviate < student_4(probabilities[i])) return along(i - 1, i);
  }
  return along(5, 10);
}

}  // namespace

std::vector<double> combine(const Repaired& series, const engine::CombinationPlan& plan,
                            const Combination& task, const Rows& rows) {
  const Panel panel(series, plan, task, rows);
  Numbers output((1 + plan.deviates.size()) * task.horizon);
  for (int h = 0; h < task.horizon; ++h) {
    Step step = panel.step_at(h);
    auto& quantiles = step.quantiles;
    for (double& value : quantiles) {
      value = std::clamp(task.is_whole ? std::round(value) : value, task.lowest, task.highest);
    }
    for (int out = 1; out <= 5; ++out) {
      const double least = 1e-3 * task.usual_change * student_4(probabilities[5 + out]);
      quantiles[5 + out] = std::max({quantiles[5 + out], quantiles[4 + out], quantiles[5] + least});
      quantiles[5 - out] = std::min({quantiles[5 - out], quantiles[6 - out], quantiles[5] - least});
    }
    output[h] = task.gives_mean ? step.mean : quantiles[5];
    for (std::size_t i = 0; i < plan.deviates.size(); ++i) {
      output[(i + 1) * task.horizon + h] = interpolated(step, plan.deviates[i]);
    }
  }
  return output;
}

}  // namespace emmsp::oracle
