#include "commands/pages/total.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "commands/pages/values.hpp"

namespace emmsp::commands::pages {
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

bool has_several_quantities(const io::Data& file) {
  return !file.id_columns.empty() &&
         std::any_of(file.facts.begin(), file.facts.end(), [](const io::Fact& fact) {
           return fact.key == "value column" && fact.value.find(", ") != std::string::npos;
         });
}

/// Adds up series that end together. A small series' gap takes its value before, and the time
/// before its start counts as 0. Where over a tenth of the whole is missing, so is the sum.
class Sum {
 public:
  explicit Sum(std::size_t points) : sums_(points), known_(points) {}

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

std::vector<bool> find_lined_up(const Dataset& dataset) {
  std::vector<bool> is_lined_up(dataset.size());
  if (has_several_quantities(dataset.file())) return is_lined_up;
  std::map<Ending, std::vector<std::size_t>> groups;
  std::size_t usable = 0;
  for (std::size_t i = 0; i < dataset.size(); ++i) {
    if (dataset.source(i).values.empty()) continue;
    groups[ending_of(dataset.source(i))].push_back(i);
    ++usable;
  }
  // Of two groups of a size, the later ending wins.
  const auto largest = std::max_element(
      groups.rbegin(), groups.rend(),
      [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
  if (usable == 0 || largest->second.size() < 2 || 2 * largest->second.size() < usable)
    return is_lined_up;
  for (const std::size_t i : largest->second) is_lined_up[i] = true;
  return is_lined_up;
}

Total::Total(const Dataset& dataset, std::span<const std::size_t> members, const Actuals& actuals,
             int horizon) {
  const std::size_t longest =
      *std::max_element(members.begin(), members.end(), [&](auto a, auto b) {
        return dataset.source(a).values.size() < dataset.source(b).values.size();
      });
  Sum history(dataset.source(longest).values.size());
  Sum later(horizon);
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
  series.horizon = horizon;
  series.coming_points =
      series.coming_points.first(std::min<std::size_t>(horizon, series.coming_points.size()));
  series.vintage_at = nullptr;
}

}  // namespace emmsp::commands::pages
