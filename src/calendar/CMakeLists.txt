find_package(date REQUIRED)

emmsp_add_module(calendar
  SOURCES anchor.cpp frequency.cpp half_months.cpp holidays.cpp infer.cpp jitter.cpp names.cpp open_times.cpp
          parse_clock.cpp parse_time.cpp week_periods.cpp
          stamp.cpp time_grid.cpp time_zone.cpp timeline.cpp timeline_clocks.cpp
  DEPENDS date::date date::date-tz fmt::fmt)
