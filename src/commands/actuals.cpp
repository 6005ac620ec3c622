#include "commands/actuals.hpp"

#include <algorithm>
#include <cmath>

namespace emmsp::commands {
namespace {

double value_at_time(const grid::TimedSeries& series, calendar::Stamp time) {
  std::int64_t low = 0;
  std::int64_t high = std::ssize(series.values) - 1;
  while (low < high) {
    const std::int64_t middle = (low + high) / 2;
    if (series.timeline.local_time(middle) < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return series.timeline.local_time(low) == time ? series.values[low] : NAN;
}

}  // namespace

Actuals::Actuals(const Dataset& dataset) {
  if (!dataset.file().uncut) return;
  for (const grid::TimedSeries& series : dataset.file().uncut->series) {
    if (!series.values.empty()) uncut_.emplace(series.id, &series);
  }
}

// Rows after the cutoff may fall on times that were closed before it, which shifts the positions.
// So the cut and the whole series are matched by time.
std::vector<double> Actuals::after(const grid::TimedSeries& series, std::size_t count) const {
  const auto found = uncut_.find(series.id);
  if (found == uncut_.end()) return {};
  const grid::TimedSeries& whole = *found->second;
  const calendar::Frequency step = series.timeline.frequency();
  const bool are_days =
      calendar::is_daily_or_coarser(step) && calendar::usual_length(step) < 2 * calendar::one_day;
  const bool same_step = step == whole.timeline.frequency() ||
                         (are_days && whole.timeline.frequency() == calendar::daily);
  if (!same_step) return {};
  std::vector<double> values(count);
  for (std::size_t h = 0; h < count; ++h) {
    values[h] = value_at_time(
        whole, series.timeline.local_time(static_cast<std::int64_t>(series.values.size() + h)));
  }
  if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) values.clear();
  return values;
}

}  // namespace emmsp::commands
