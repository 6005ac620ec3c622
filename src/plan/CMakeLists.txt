emmsp_add_module(plan
  SOURCES step_axis.cpp correlation.cpp distribution.cpp estimates.cpp extremes.cpp hierarchy.cpp
          input_totals.cpp residuals.cpp runs.cpp scorer.cpp total_sums.cpp totals.cpp
  DEPENDS emmsp_calendar emmsp_grid)
