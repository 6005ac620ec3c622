// Finds the times of the week at which a series has no rows because nothing is open.
#pragma once

#include <memory>
#include <optional>

#include "calendar/infer.hpp"

namespace emmsp::calendar {

/// Stamps that reach from the first week to late in the third show what is usual in a week.
inline constexpr Stamp several_weeks = 18 * one_day;

/// The grid's times of the week that are open, or null if all are. A time is closed if it never has
/// a stamp, and the other times have so many that this cannot be chance.
std::shared_ptr<const OpenTimes> find_open_times(Stamps stamps, const Binning& binning);

/// The same times on a clock that is `shift` ahead.
std::shared_ptr<const OpenTimes> shifted(OpenTimes times, Stamp shift);

/// The step of stamps that mostly follow each other at one, apart from closed times and jitter.
std::optional<Frequency> even_step(Stamps stamps);

}  // namespace emmsp::calendar
