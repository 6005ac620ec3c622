#include "commands/reports/total.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "commands/reports/statistics.hpp"

namespace emmsp::commands {
namespace {

using Ending = std::array<std::int64_t, 6>;

// The weekly period tells apart series that are closed at different times.
Ending ending_of(const grid::TimedSeries& series) {
  const calendar::Timeline& timeline = series.timeline;
  const std::int64_t end = std::ssize(series.values);
  const std::vector<int> periods = timeline.seasons().periods;
  return {static_cast<std::int64_t>(timeline.frequency().unit),
          timeline.frequency().count,
          timeline.local_time(end - 1),
          timeline.local_time(end),
          timeline.zone_at(end).minutes,
          periods.empty() ? 0 : periods.back()};
}

/// Adds up series that end together. A gap takes the series' previous value, and the time before
/// its start counts as 0. The sum is NaN where the missing series make up over a tenth of it.
class SeriesSum {
 public:
  explicit SeriesSum(std::size_t points) : sums_(points), known_(points) {}

  void add(std::span<const double> values, double size, double value_before) {
    whole_ += size;
    std::size_t t = sums_.size() - values.size();
    for (const double value : values) {
      if (!std::isnan(value)) {
        value_before = value;
        known_[t] += size;
      }
      sums_[t++] += value_before;
    }
  }

  [[nodiscard]] std::vector<double> values() const {
    std::vector<double> values = sums_;
    for (std::size_t t = 0; t < values.size(); ++t) {
      if (known_[t] < 0.9 * whole_ || !std::isfinite(values[t])) values[t] = NAN;
    }
    return values;
  }

 private:
  std::vector<double> sums_;
  std::vector<double> known_;
  double whole_ = 0;
};

}  // namespace

std::vector<std::size_t> find_aligned(const Dataset& dataset) {
  if (!dataset.file().id_columns.empty() && dataset.file().series_per_id > 1) return {};
  std::map<Ending, std::vector<std::size_t>> groups;
  std::size_t usable = 0;
  for (std::size_t i = 0; i < dataset.size(); ++i) {
    if (dataset.source(i).values.empty()) continue;
    groups[ending_of(dataset.source(i))].push_back(i);
    ++usable;
  }
  // Of two equally large groups, the one that ends later wins.
  const auto largest = std::max_element(
      groups.rbegin(), groups.rend(),
      [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
  if (usable == 0 || largest->second.size() < 2 || 2 * largest->second.size() < usable) return {};
  return largest->second;
}

Total::Total(const Dataset& dataset, std::span<const std::size_t> members, const Actuals& actuals,
             int horizon) {
  const std::size_t longest =
      *std::max_element(members.begin(), members.end(), [&](auto a, auto b) {
        return dataset.source(a).values.size() < dataset.source(b).values.size();
      });
  SeriesSum history(dataset.source(longest).values.size());
  SeriesSum later(horizon);
  bool has_later = false;
  for (const std::size_t i : members) {
    const std::span<const double> values = dataset.source(i).values;
    const double size = recent_size(values);
    history.add(values, size, 0);
    const std::vector<double> after = actuals.after(dataset.source(i), horizon);
    later.add(after, size, values.back());
    has_later = has_later || !after.empty();
  }
  values_ = history.values();
  if (has_later) actual = later.values();
  if (std::isnan(mean_of_real(actual))) actual.clear();

  source.timeline = dataset.source(longest).timeline;
  series = dataset.series()[longest];
  series.values = source.values = values_;
  series.factors.clear();
  series.id = {};
  series.pool = nullptr;
  series.horizon = horizon;
  series.coming_points =
      series.coming_points.first(std::min<std::size_t>(horizon, series.coming_points.size()));
  series.vintage_at = nullptr;
}

}  // namespace emmsp::commands
