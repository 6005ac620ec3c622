emmsp_add_module(grid
  SOURCES assemble.cpp coverage.cpp local_time.cpp lookalikes.cpp make_panel.cpp names.cpp placement.cpp
          placement_by_time.cpp repairs.cpp row_merger.cpp row_order.cpp sentinel.cpp spacing.cpp
          time_checks.cpp timed_panel.cpp vocabulary.cpp
  DEPENDS emmsp_calendar fmt::fmt)
# Its headers hand out timelines.
target_link_libraries(emmsp_grid INTERFACE emmsp_calendar)
