emmsp_add_module(commands
  SOURCES columns.cpp commands.cpp dataset.cpp future_factors.cpp horizon.cpp
          note_tally.cpp review.cpp run.cpp series_view.cpp settings.cpp side_files.cpp vintage.cpp
          reports/actuals.cpp reports/backtest_results.cpp reports/basics.cpp
          reports/forecast_results.cpp reports/series_detail.cpp reports/total.cpp
  DEPENDS emmsp_calendar emmsp_io emmsp_device emmsp_forecast emmsp_report emmsp_pages fmt::fmt)
