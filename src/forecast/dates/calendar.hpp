// The special days that a call is told of, and whether it is to look for more.
#pragma once

#include <string>

#include "calendar/holidays.hpp"

namespace emmsp::forecasting {

struct Calendar {
  explicit Calendar(const Options& options)
      : holidays(options.holidays, options.events),
        has_holidays(!options.holidays.empty() || !options.events.empty()),
        learns_dates(options.learn_dates) {
    for (const std::string& code : options.holidays) key += code + ',';
    for (const Event& event : options.events) {
      key += std::to_string(event.day.time_since_epoch().count()) + ':' +
             std::to_string(event.name.size()) + ':' + event.name;
    }
  }

  calendar::Holidays holidays;
  bool has_holidays;
  bool learns_dates;
  std::string key;  ///< Equal for calendars with the same holidays.
};

}  // namespace emmsp::forecasting
