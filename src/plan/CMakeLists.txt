emmsp_add_module(plan
  SOURCES step_axis.cpp correlation.cpp distribution.cpp estimates.cpp extremes.cpp hierarchy.cpp
          input_totals.cpp runs.cpp scorer.cpp totals.cpp
  DEPENDS emmsp_calendar emmsp_grid)
