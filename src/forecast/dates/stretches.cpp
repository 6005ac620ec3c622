#include "forecast/dates/stretches.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace emmsp::forecasting {
namespace {

/// For times that the caller gives one by one, as for a shop that closes at night.
int points_in_first_week(const Input& input) {
  const calendar::Stamp week_later = input.time_at(0) + calendar::one_week;
  for (std::size_t position = 1; position < input.values.size(); ++position) {
    const calendar::Stamp time = input.time_at(position);
    if (time >= week_later) return time == week_later ? static_cast<int>(position) : 0;
  }
  return 0;
}

}  // namespace

int points_in_week(const Input& input) {
  using Unit = calendar::Frequency::Unit;
  if (!input.has_times() || input.frequency.unit == Unit::months) return 0;
  if (const int points = input.start ? 0 : points_in_first_week(input); points > 0) return points;
  if (input.frequency.unit == Unit::business_days) return working_days_in_week;
  if (input.frequency.unit == Unit::fixed) {
    const calendar::Stamp points = calendar::one_week / input.frequency.count;
    const bool divides = points * input.frequency.count == calendar::one_week;
    return divides && points <= limits::points ? static_cast<int>(points) : 0;
  }
  return 0;
}

DateSpans::DateSpans(const Input& input, int begin, int end)
    : points_in_week_(forecasting::points_in_week(input)) {
  if (points_in_week_ == 0) return;
  // With even steps, no day after the first is shorter than this, so these need not be asked.
  const bool is_even = input.start && input.frequency.unit == calendar::Frequency::Unit::fixed;
  const int skipped = is_even ? std::max(points_in_week_ / days_in_week - 1, 0) : 0;
  for (int position = begin; position < end; ++position) {
    const auto day =
        static_cast<int>(calendar::floor_div(input.time_at(position), calendar::one_day));
    if (!days_.empty() && day <= days_.back()) continue;
    begins_.push_back(position);
    days_.push_back(day);
    if (days_.size() > 1) position += skipped;
  }
  begins_.push_back(end);
}

int DateSpans::begun_before(int position) const {
  const auto last = begins_.begin() + count();
  return static_cast<int>(std::lower_bound(begins_.begin(), last, position) - begins_.begin());
}

}  // namespace emmsp::forecasting
