#include "plan/step_axis.hpp"

#include <algorithm>
#include <cmath>

namespace emmsp::plan {
namespace {

using calendar::Frequency;
using calendar::one_day;

std::int64_t month_of(Stamp time) { return calendar::month_number(calendar::date_of(time)); }

}  // namespace

Stamp StepAxis::start_of(std::int64_t step) const {
  const std::int64_t index = origin_ + step;
  const Frequency frequency = timeline_->frequency();
  if (!calendar::is_daily_or_coarser(frequency))
    return index < 0 ? timeline_->number(index) : timeline_->local_time(index);
  const Stamp point = timeline_->number(index);
  if (frequency.unit == Frequency::Unit::months) {
    const bool labels_end = timeline_->grid().day_of_month.day >= 28;
    return calendar::day_in_month(month_of(point) - (labels_end ? frequency.count - 1 : 0), {});
  }
  if (frequency.unit != Frequency::Unit::half_months) return calendar::round_down(point, one_day);
  const bool is_first_half = month_of(timeline_->number(index + 1)) == month_of(point);
  return calendar::day_in_month(month_of(point), {is_first_half ? 1 : 16});
}

Stamp StepAxis::end_of(std::int64_t step) const {
  const Frequency frequency = timeline_->frequency();
  if (frequency.unit == Frequency::Unit::business_days) return start_of(step) + one_day;
  return frequency.unit == Frequency::Unit::fixed ? start_of(step) + frequency.count
                                                  : start_of(step + 1);
}

double StepAxis::place_of(Stamp time) const {
  std::int64_t step = timeline_->grid().index_of(time) - origin_;
  while (start_of(step) > time) --step;
  while (start_of(step + 1) <= time) ++step;
  const Stamp start = start_of(step);
  const double share =
      static_cast<double>(time - start) / static_cast<double>(end_of(step) - start);
  return static_cast<double>(step) + std::min(share, 1.0);
}

int steps_in_year(const calendar::Timeline& timeline) {
  if (!timeline.has_stamps()) return 0;
  const calendar::TimeGrid& grid = timeline.grid();
  if (grid.open) return 52 * static_cast<int>(grid.open->size());
  if (grid.frequency.unit == Frequency::Unit::business_days) return 52 * 5;
  const Stamp year = grid.frequency.unit == Frequency::Unit::fixed ? 52 * calendar::one_week
                                                                   : 12 * calendar::mean_month;
  return static_cast<int>(std::min<Stamp>(year / calendar::usual_length(grid.frequency), 1 << 29));
}

bool have_same_steps(const calendar::Timeline& a, const calendar::Timeline& b) {
  const auto &open_a = a.grid().open, &open_b = b.grid().open;
  return a.frequency() == b.frequency() &&
         (open_a && open_b ? *open_a == *open_b : open_a == open_b);
}

}  // namespace emmsp::plan
