emmsp_add_module(grid
  SOURCES assemble.cpp coverage.cpp coverage_ends.cpp earlier_grids.cpp local_time.cpp lookalikes.cpp
          make_panel.cpp names.cpp placement.cpp placement_by_time.cpp placement_clocks.cpp
          record_ends.cpp repairs.cpp row_merger.cpp row_order.cpp sentinel.cpp spacing.cpp
          swapped_dates.cpp table_rules.cpp time_checks.cpp timed_panel.cpp 
  DEPENDS emmsp_calendar fmt::fmt)
set_target_properties(emmsp_grid PROPERTIES UNITY_BUILD_BATCH_SIZE 40)
# Its headers hand out timelines.
target_link_libraries(emmsp_grid INTERFACE emmsp_calendar)
