find_package(date REQUIRED)

emmsp_add_module(calendar
  SOURCES frequency.cpp grid.cpp infer.cpp names.cpp parse_clock.cpp parse_time.cpp stamp.cpp
          timeline.cpp
  DEPENDS date::date fmt::fmt)
