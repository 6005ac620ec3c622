emmsp_add_module(commands
  SOURCES columns.cpp commands.cpp dataset.cpp future_factors.cpp horizon.cpp
          note_tally.cpp review.cpp run.cpp series_view.cpp settings.cpp side_files.cpp vintage.cpp
          pages/actuals.cpp pages/backtest_charts.cpp pages/backtest_page.cpp pages/close_look.cpp
          pages/forecast_chart.cpp pages/forecast_page.cpp pages/ingredients.cpp pages/phrases.cpp
          pages/series_page.cpp pages/story.cpp pages/survey.cpp pages/time_axis.cpp pages/total.cpp
          pages/tune_page.cpp pages/windows.cpp
  DEPENDS emmsp_calendar emmsp_io emmsp_device emmsp_forecast emmsp_report fmt::fmt)
