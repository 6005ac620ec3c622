// The time of every point of a regular series, past and future.
#pragma once

#include <cstdint>
#include <string>

#include "calendar/frequency.hpp"

namespace emmsp::calendar {

class Timeline {
 public:
  /// A series without timestamps.
  Timeline() = default;

  /// Appends the `ds` text of the point at a 0-based index, which may lie in the future. The text
  /// never needs quoting in CSV or escaping in JSON or HTML.
  void append(std::int64_t index, std::string& out) const;

  [[nodiscard]] std::string format(std::int64_t index) const;

  /// False if `ds` is the 1-based index, which JSON writes as a number.
  [[nodiscard]] bool has_stamps() const { return frequency_.unit != Frequency::Unit::none; }

  [[nodiscard]] Frequency frequency() const { return frequency_; }

  [[nodiscard]] Seasons seasons() const { return calendar::seasons(frequency_); }

 private:
  Frequency frequency_;
};

}  // namespace emmsp::calendar
