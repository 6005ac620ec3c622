emmsp_add_module(pages
  SOURCES backtest_charts.cpp backtest_page.cpp causes.cpp forecast_chart.cpp forecast_page.cpp phrases.cpp
          plan_tables.cpp sentences.cpp series_page.cpp time_axis.cpp tune_page.cpp windows.cpp
  DEPENDS emmsp_plan emmsp_calendar emmsp_report fmt::fmt)
