// Tells summer time from other changes of offset.
#pragma once

#include <span>

#include "calendar/infer.hpp"
#include "calendar/timeline.hpp"

namespace emmsp::grid {

/// Whether the offsets change as clocks do, so that the rows should follow local time. `instants`
/// ascend. It is false for less than two days, which have no daily cycle to keep, and for rows such
/// as six-hourly ones that are evenly spaced only as instants.
bool has_clock_changes(calendar::Stamps instants, std::span<const calendar::Zone> zones);

}  // namespace emmsp::grid
