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
    favour_peak(shares, h);
    favour_sure(shares, h);
    drop_traces(shares);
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
    hold_both_levels(step, h);
    shares = weights_at(h, true);
    favour_peak(shares, h);
    drop_traces(shares);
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
          value = std::clamp(std::lerp(median, value, stretch), task_.support.lowest_ordinary,
                             task_.support.highest_ordinary);
        }
        step.mean =
            std::clamp(step.mean, task_.support.lowest_ordinary, task_.support.highest_ordinary);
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
      const MemberPrior& prior = plan_.members[m];
      const double log_weight = of_mean && task_.is_sparse
                                    ? prior.for_sparse_means
                                    : prior.log_weight + prior.per_cycles * task_.log_cycles +
                                          task_.is_sparse * prior.when_sparse;
      const double ratio = (record.own[m] + pad) / (record.usual[m] + pad);
      const double credit = ratio < 1 ? record.count[m] / most(record.count) : 1;
      if (plays(task_.row, m))
        weights[m] = std::exp(log_weight) * std::pow(ratio, -sharpness * credit);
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

  static double reach(const Step& own) { return (own.quantiles[9] - own.quantiles[1]) / 2; }

  [[nodiscard]] double unit_at(const Numbers& shares, int h) const {
    return average(shares, h, reach) + 1e-3 * task_.support.usual_change;
  }

  /// The five values `stride` apart before a position, or after it near the start, in order.
  [[nodiscard]] Numbers around(int position, int stride) const {
    Numbers values;
    for (int i = 1; i <= 5; ++i)
      values.push_back(series_.values[position + (position < 5 * stride ? i : -i) * stride]);
    std::sort(values.begin(), values.end());
    return values;
  }

  /// The value and the height of the lesser of the last two peaks at a step's phase, or 0 and 0.
  [[nodiscard]] std::pair<double, double> peak_at(int h, int cycle, int stride, double unit) const {
    if (cycle <= 5 * stride || task_.origin < 2 * cycle) return {};
    std::vector<std::pair<double, double>> peaks;
    for (const int back : {1, 2}) {
      const int t = task_.origin + h % cycle - back * cycle;
      const Numbers near = around(t, stride);
      peaks.emplace_back(series_.values[t], series_.values[t] - near[2]);
      if (std::isnan(series_.readings[t]) ||
          std::abs(peaks.back().second) <= std::max(unit, 5 * (near[3] - near[1])))
        return {};
    }
    const auto lesser = peaks[std::abs(peaks[1].second) < std::abs(peaks[0].second)];
    const double change = around(task_.origin, stride)[2] - around(task_.origin - cycle, stride)[2];
    if (peaks[0].second * peaks[1].second < 0 || std::abs(change) >= 0.33 * std::abs(lesser.second))
      return {};
    return lesser;
  }

  void favour_peak(Numbers& shares, int h) const {
    const auto [value, height] = peak_at(h, task_.periods[0], 1, unit_at(shares, h));
    if (height == 0 || task_.is_sparse) return;
    Numbers missed(members_, HUGE_VAL);
    for (std::size_t m = 0; m < members_; ++m) {
      if (plays(task_.row, m))
        missed[m] = std::max((value - rows_[task_.row][m].steps[h].quantiles[5]) / height, 0.0);
    }
    const double least = *std::min_element(missed.begin(), missed.end());
    for (std::size_t m = 0; m < members_; ++m)
      shares[m] *= std::exp(-std::pow(4 * (missed[m] - least), 2));
    normalize(shares);
  }

  void hold_both_levels(Step& step, int h) const {
    for (const Distribution& own : rows_[task_.row]) {
      const double shift = own.to_higher_level - own.to_lower_level;
      for (int i = 0; i < 2 && shift > 0 && !task_.is_sparse; ++i) {
        const double beyond = 0.05 * shift * student_4(probabilities[10 - i]);
        const double median = own.steps[h].quantiles[5];
        step.quantiles[i] = std::min(step.quantiles[i], median + own.to_lower_level - beyond);
        step.quantiles[10 - i] =
            std::max(step.quantiles[10 - i], median + own.to_higher_level + beyond);
      }
    }
  }

  void favour_sure(Numbers& shares, int h) const {
    const double unit = unit_at(shares, h);
    for (std::size_t m = 0; m < members_; ++m) {
      if (plays(task_.row, m))
        shares[m] /= std::sqrt(0.3 + reach(rows_[task_.row][m].steps[h]) / unit);
    }
    normalize(shares);
  }

  static void drop_traces(Numbers& shares) {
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
    const Support& support = task.support;
    if (task.is_sparse && quantiles[10] > 0.05 * support.grain)
      quantiles[10] = std::max(quantiles[10], support.grain);
    for (double& value : quantiles) {
      if (support.grain > 0) value = support.grain * std::round(value / support.grain);
      value = std::clamp(value, support.lowest, support.highest);
    }
    for (int out = 1; out <= 5; ++out) {
      const double least = 1e-3 * support.usual_change * student_4(probabilities[5 + out]);
      quantiles[5 + out] = std::max({quantiles[5 + out], quantiles[4 + out], quantiles[5] + least});
      quantiles[5 - out] = std::min({quantiles[5 - out], quantiles[6 - out], quantiles[5] - least});
    }
    if (task.gives_mean && !(task.is_sparse && quantiles[5] == 0)) {
      quantiles[0] = std::min(quantiles[0], step.mean);
      quantiles[10] = std::max(quantiles[10], step.mean);
    }
    output[h] = task.gives_mean ? step.mean : quantiles[5];
    for (std::size_t i = 0; i < plan.deviates.size(); ++i) {
      output[(i + 1) * task.horizon + h] =
          std::clamp(interpolated(step, plan.deviates[i]), support.lowest, support.highest);
    }
  }
  return output;
}

}  // namespace emmsp::oracle
