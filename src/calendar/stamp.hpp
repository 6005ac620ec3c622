// Points in time, as plain integers.
#pragma once

#include <cstdint>

namespace emmsp::calendar {

/// Microseconds since 1970-01-01 00:00, on a clock that never jumps.
using Stamp = std::int64_t;

inline constexpr Stamp one_millisecond = 1000;
inline constexpr Stamp one_second = 1000 * one_millisecond;
inline constexpr Stamp one_minute = 60 * one_second;
inline constexpr Stamp one_hour = 60 * one_minute;
inline constexpr Stamp one_day = 24 * one_hour;
inline constexpr Stamp one_week = 7 * one_day;

}  // namespace emmsp::calendar
