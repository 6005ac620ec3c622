#include "plan/residuals.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "plan/parameters.hpp"
#include "plan/step_axis.hpp"

namespace emmsp::plan {
namespace {

/// Subtracts the least-squares line in `regressor(t)`. The points at which that is NaN lose their
/// own mean, since an empty cell may be a flag that is off. Gaps stay.
template <class Regressor>
void remove_line(std::vector<double>& values, const Regressor& regressor) {
  double count = 0, sum = 0, sum_of_x = 0, empty = 0, sum_of_empty = 0;
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (std::isnan(values[t])) continue;
    if (std::isfinite(regressor(t))) {
      count += 1, sum += values[t], sum_of_x += regressor(t);
    } else {
      empty += 1, sum_of_empty += values[t];
    }
  }
  const double mean = sum / count, centre = sum_of_x / count;
  double squares = 0, products = 0;
  for (std::size_t t = 0; t < values.size(); ++t) {
    const double x = regressor(t) - centre;
    if (std::isfinite(x + values[t])) squares += x * x, products += x * (values[t] - mean);
  }
  const double slope = count > 2 && squares > 0 ? products / squares : 0;
  for (std::size_t t = 0; t < values.size(); ++t) {
    const double x = regressor(t) - centre;
    values[t] -= std::isfinite(x) ? mean + slope * x : sum_of_empty / empty;
  }
}

/// Subtracts the mean of each word's points. A word that has come only once is no more foreseen
/// than chance is, and stays.
void remove_words(std::vector<double>& values, std::span<const double> words) {
  struct Tally {
    double count = 0, sum = 0;
  };
  std::map<double, Tally> tallies;
  const auto tally = [&](std::size_t t) -> Tally& {
    return tallies[std::isnan(words[t]) ? INFINITY : words[t]];
  };
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (!std::isnan(values[t])) tally(t).count += 1, tally(t).sum += values[t];
  }
  for (std::size_t t = 0; t < values.size(); ++t) {
    if (const Tally& own = tally(t); own.count > 1) values[t] -= own.sum / own.count;
  }
}

/// One regressor at a time, in a few rounds, comes close enough to their joint regression.
void remove_trend_and_factors(std::vector<double>& values, std::size_t first,
                              std::span<const Factor> factors) {
  for (int round = 0; round < (factors.empty() ? 1 : factor_rounds); ++round) {
    remove_line(values, [](std::size_t t) { return static_cast<double>(t); });
    for (const Factor& factor : factors) {
      if (factor.is_past || factor.values.size() < first + values.size()) continue;
      const std::span<const double> own = factor.values.subspan(first);
      if (factor.is_categorical || !factor.words.empty()) {
        remove_words(values, own);
      } else {
        remove_line(values, [&](std::size_t t) { return own[t]; });
      }
    }
  }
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

std::vector<double> residuals_of(std::span<const double> history, std::size_t window,
                                 std::span<const Factor> factors,
                                 const calendar::Timeline& timeline, std::span<const int> periods) {
  const std::size_t first = history.size() - std::min(window, history.size());
  std::vector<double> plain(history.begin() + static_cast<std::ptrdiff_t>(first), history.end());
  // The zeros before a launch say nothing of the errors since.
  std::fill(plain.begin(),
            std::ranges::find_if(plain, [](double value) { return std::abs(value) > 0; }), NAN);
  remove_trend_and_factors(plain, first, factors);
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

}  // namespace emmsp::plan
