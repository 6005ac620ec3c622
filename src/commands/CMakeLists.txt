emmsp_add_module(commands
  SOURCES columns.cpp commands.cpp dataset.cpp forecast_page.cpp future_factors.cpp horizon.cpp
          note_tally.cpp review.cpp run.cpp score_pages.cpp series_page.cpp settings.cpp side_files.cpp
          time_axis.cpp
  DEPENDS emmsp_calendar emmsp_io emmsp_device emmsp_forecast emmsp_report fmt::fmt)
