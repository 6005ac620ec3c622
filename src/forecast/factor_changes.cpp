#include "forecast/factor_changes.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <vector>

#include "core/limits.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/series/factors.hpp"

namespace emmsp::forecasting {
namespace {

/// Copies of series, each with one factor changed, which are forecast together.
class SecondRuns {
 public:
  [[nodiscard]] bool is_full() const { return points_ > points_at_once; }

  /// Lists the runs without and with the change. Neighbouring changes often share the first.
  void add(const FactorChange& change) {
    const Cause& cause = *change.cause;
    const bool is_switch = cause.on != cause.off;
    const auto is_same = [](double a, double b) {
      return a == b || (std::isnan(a) && std::isnan(b));
    };
    const FactorChange* last = pairs_.empty() ? nullptr : pairs_.back().change;
    const bool follows_series = last != nullptr && last->series == change.series;
    if (!follows_series) unchanged_ = none;
    std::size_t without = none;
    if (!is_switch) {
      if (unchanged_ == none) unchanged_ = add_run(change, nullptr);
      without = unchanged_;
    } else if (follows_series && last->cause->factor == cause.factor &&
               is_same(last->cause->off, cause.off)) {
      without = pairs_.back().without;
    } else {
      without = add_run(change, [&](double /*value*/) { return cause.off; });
    }
    const std::size_t with =
        add_run(change, [&](double value) { return is_switch ? cause.on : value + 1; });
    pairs_.push_back({&change, without, with});
  }

  void measure(const Options& options) {
    const std::vector<Forecast> results = forecast(runs_, options);
    for (const auto& [change, without, with] : pairs_) {
      const std::vector<double>& before = results[without].values;
      const std::vector<double>& after = results[with].values;
      for (std::size_t step = 0; step < std::min(before.size(), after.size()); ++step)
        change->cause->value += (after[step] - before[step]) / static_cast<double>(after.size());
    }
  }

 private:
  static constexpr std::size_t points_at_once = 1'000'000;
  static constexpr std::size_t none = std::numeric_limits<std::size_t>::max();

  struct RunPair {
    const FactorChange* change;
    std::size_t without;
    std::size_t with;
  };

  /// A past factor has no coming values, so its latest one is changed.
  std::size_t add_run(const FactorChange& change, const std::function<double(double)>& changed) {
    Series& run = runs_.emplace_back(*change.series);
    const int end = change.origin + change.horizon;
    points_ += end;
    if (!changed) return runs_.size() - 1;
    Factor& factor = run.factors[change.cause->factor];
    const PositionRange range = factor.is_past ? PositionRange{change.origin - 1, change.origin}
                                               : PositionRange{change.origin, end};
    const std::vector<double> coming =
        filled_factor(Input(run).factor(change.cause->factor), change.fill, range,
                      factor.is_past ? change.origin : std::numeric_limits<int>::max());
    std::vector<double>& values = values_.emplace_back(factor.values.begin(), factor.values.end());
    values.resize(range.end, std::numeric_limits<double>::quiet_NaN());
    std::ranges::transform(coming, values.begin() + range.begin, changed);
    factor.values = values;
    return runs_.size() - 1;
  }

  std::vector<Series> runs_;
  std::deque<std::vector<double>> values_;
  std::vector<RunPair> pairs_;
  std::size_t unchanged_ = none;
  std::size_t points_ = 0;
};

}  // namespace

void measure_changes(std::span<const FactorChange> changes, Options options,
                     const Progress& progress) {
  options.progress = nullptr;
  options.parts = false;
  for (std::size_t next = 0; next < changes.size();) {
    SecondRuns runs;
    while (next < changes.size() && !runs.is_full()) runs.add(changes[next++]);
    runs.measure(options);
    progress.report(static_cast<double>(next), static_cast<double>(changes.size()));
  }
}

}  // namespace emmsp::forecasting

std::vector<double> emmsp::fill_factor(const Series& series, std::size_t factor,
                                       std::size_t points) {
  using namespace forecasting;
  if (factor >= series.factors.size() || points > std::size_t{limits::points} + limits::horizon)
    throw Error(Error::Kind::usage,
                "the series has no such factor, or too many points were asked for");
  const Input input(series);
  GapSurvey gaps;
  gaps.see(input, factor, {0, static_cast<int>(std::min(series.values.size(), points))});
  return filled_factor(input.factor(factor), gaps.fill(), {0, static_cast<int>(points)},
                       std::numeric_limits<int>::max());
}
