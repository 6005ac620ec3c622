// The whole table of holidays at once, for telling from a series' special days whose they are.
#pragma once

#include <string_view>
#include <vector>

namespace emmsp::calendar {

struct HolidayTable {
  /// Regions that keep a holiday on the same days share its entry.
  struct Entry {
    std::string_view name;
    std::vector<int> days;      ///< Since 1970-01-01, ascending.
    std::vector<int> observed;  ///< The days off in place of those.
    double prevalence = 0;      ///< The sum of the shares of the regions that keep it.
  };
  struct Region {
    /// Countries have equal shares, which add up to 1. Each gives half of its own to its regions.
    double share = 0;
    std::vector<int> entries;
  };

  std::vector<Entry> entries;
  std::vector<Region> regions;
};

/// The first call takes a few milliseconds.
const HolidayTable& holiday_table();

}  // namespace emmsp::calendar
