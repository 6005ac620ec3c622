// The time that each step of a series covers, counted from a forecast's origin.
#pragma once

#include <cstdint>

#include "calendar/timeline.hpp"

namespace emmsp::plan {

using calendar::Stamp;

/// Step 0 is the first that is forecast, and past ones are negative. Times are local, and for a
/// series without timestamps they are its points' numbers.
class StepAxis {
 public:
  StepAxis(const calendar::Timeline& timeline, std::int64_t origin)
      : timeline_(&timeline), origin_(origin) {}

  [[nodiscard]] const calendar::Timeline& timeline() const { return *timeline_; }
  [[nodiscard]] std::int64_t origin() const { return origin_; }

  /// Days and months are whole, whichever hour or day labels them.
  [[nodiscard]] Stamp start_of(std::int64_t step) const;
  [[nodiscard]] Stamp end_of(std::int64_t step) const;

  /// The step that holds a time, plus the share of it that is over. A closed time lies at the start
  /// of the next step.
  [[nodiscard]] double place_of(Stamp time) const;

  /// The first step at or after a point. The two differ only once the clocks have changed.
  [[nodiscard]] std::int64_t step_of_point(std::int64_t point) const {
    return timeline_->step_of_point(origin_ + point) - origin_;
  }

 private:
  const calendar::Timeline* timeline_;
  std::int64_t origin_;
};

/// Those of 52 weeks or twelve months, and 0 without timestamps.
int steps_in_year(const calendar::Timeline& timeline);

/// Whether two series have the same step and the same closed times.
bool have_same_steps(const calendar::Timeline& a, const calendar::Timeline& b);

}  // namespace emmsp::plan
