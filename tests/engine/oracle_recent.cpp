// The recent-value members by brute force.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <chrono>
#include "engine/oracle_members.hpp"

namespace emmsp::oracle {
namespace {

struct Weighted {
  double value;
  double weight;
};

/// Each value stands at the middle of its weight, and quantiles between those are interpolated.
Step summary_of(std::vector<Weighted> sample) {
  std::sort(sample.begin(), sample.end(), [](auto a, auto b) {
    return a.value != b.value ? a.value < b.value : a.weight > b.weight;
  });
  Step step;
  double total = 0;
  std::vector<double> middles;
  for (const auto [value, weight] : sample) {
    middles.push_back(total + weight / 2);
    total += weight;
    step.mean += weight * value;
  }
  step.mean /= total;
  auto& quantiles = step.quantiles;
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    quantiles[i] = sample[0].value;
    for (std::size_t j = 1; j < sample.size(); ++j) {
      const double share =
          (probabilities[i] * total - middles[j - 1]) / (middles[j] - middles[j - 1]);
      quantiles[i] += std::clamp(share, 0.0, 1.0) * (sample[j].value - sample[j - 1].value);
    }
  }
  quantiles[0] = std::min(quantiles[0], std::lerp(quantiles[5], quantiles[1], 1.53));
  quantiles[10] = std::max(quantiles[10], std::lerp(quantiles[5], quantiles[9], 1.53));
  return step;
}

/// The day with the same date some years earlier, where the 28th stands in for 29 February.
int same_date(int day, int years, int leap_day) {
  using namespace std::chrono;
  const sys_days zero = sys_days(year(2020) / February / 29) - days(leap_day);
  year_month_day date(zero + days(day));
  if (date.month() == February && date.day() == std::chrono::day(29))
    date = date.year() / February / 28;
  return static_cast<int>((sys_days(date - std::chrono::years(years)) - zero).count());
}

Step independent_sum(const Step& a, const Step& b) {
  Step sum{{}, a.mean + b.mean};
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    const double apart =
        std::hypot(a.quantiles[i] - a.quantiles[5], b.quantiles[i] - b.quantiles[5]);
    sum.quantiles[i] = a.quantiles[5] + b.quantiles[5] + (i < 5 ? -apart : apart);
  }
  return sum;
}

}  // namespace

double student_4(double probability) {
  const double root = 2 * std::sqrt(probability * (1 - probability));
  return std::copysign(2 * std::sqrt(std::cos(std::acos(root) / 3) / root - 1), probability - 0.5);
}

Distribution phase_quantiles(const Repaired& series, const RecentRequest& request,
                             const Distribution& of_blocks) {
  const auto& [target, period, memory, cycles, blur, blur_step, block, leap_day] = request;
  Distribution result;
  for (int step = 0; step < target.horizon; ++step) {
    std::vector<Weighted> sample;
    for (int cycle = 0; cycle < cycles; ++cycle) {
      const int begin = target.origin - (cycle + 1) * period;
      if (begin < (block != 0 ? 0 : -period)) break;
      double level = 0;
      if (block != 0) {
        const auto values = series.values.begin() + begin + step % period / block * block;
        level = std::accumulate(values, values + block, 0.0) / block;
      }
      for (int offset = -blur * blur_step; offset <= blur * blur_step; offset += blur_step) {
        const int at = offset + (leap_day == no_leap_days ? begin + step % period
                                                          : same_date(target.origin + step % period,
                                                                      cycle + 1, leap_day));
        if (at < 0 || at >= target.origin || (block == 0 && std::isnan(series.readings[at])))
          continue;
        sample.push_back(
            {series.values[at] - level,
             std::exp(-cycle / memory - 2.0 * std::abs(offset) / (blur * blur_step + 1))});
      }
    }
    if (sample.empty()) return {};
    const Step own = summary_of(std::move(sample));
    result.steps.push_back(block != 0 ? independent_sum(of_blocks.steps[step], own) : own);
  }
  return result;
}

Distribution random_walk(const Repaired& series, const Target& target) {
  const int begin = std::max(target.origin - 6 * target.horizon - 60, 0);
  const auto mean_change = [&](int distance) {
    double sum = 0;
    for (int t = begin + distance; t < target.origin; ++t) {
      sum += std::abs(series.values[t] - series.values[t - distance]);
    }
    return sum / (target.origin - begin - distance);
  };
  Distribution result;
  for (int distance = 1; distance <= target.horizon; ++distance) {
    // It is measured at the powers of two, and at the horizon or a sixth of the values.
    const int farthest = std::min(target.horizon, (target.origin - begin + 5) / 6);
    const int measured = std::min(distance, farthest);
    const int low = 1 << std::ilogb(measured);
    const int high = std::min(2 * low, farthest);
    const double change = std::sqrt(1.0 * distance / measured) *
                          std::lerp(mean_change(low), mean_change(high),
                                    1.0 * (measured - low) / std::max(high - low, 1));
    Step step{{}, series.values[target.origin - 1]};
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
      step.quantiles[i] = step.mean + change * student_4(probabilities[i]);
    }
    result.steps.push_back(step);
  }
  return result;
}

}  // namespace emmsp::oracle
