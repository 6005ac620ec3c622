emmsp_add_tests(dates
  SOURCES explain.cpp holidays.cpp look_ahead.cpp recurring.cpp summaries.cpp
  DEPENDS emmsp_forecast)
