emmsp_add_tests(forecast
  SOURCES backtest.cpp breaks.cpp distributions.cpp families.cpp intervals.cpp look_ahead.cpp
          models.cpp panel.cpp periods.cpp properties.cpp repairs.cpp shapes.cpp shared.cpp
          sparse.cpp symmetries.cpp
  DEPENDS emmsp_forecast)

# A process starts its threads once, so thread counts are compared between processes.
add_executable(forecast_digest digest.cpp)
target_link_libraries(forecast_digest PRIVATE emmsp_forecast)
set_target_properties(forecast_digest PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_options(forecast_digest PRIVATE -O0)
add_test(NAME "forecast: results are the same on 1 and 3 threads"
  COMMAND sh -ec [[one=$("$0" 1); three=$("$0" 3); test -n "$one"; test "$one" = "$three"]]
          $<TARGET_FILE:forecast_digest>)
