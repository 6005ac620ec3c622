find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

emmsp_add_module(commands
  SOURCES dataset.cpp future_factors.cpp hash.cpp horizon.cpp note_tally.cpp owned_factor.cpp
          pivot.cpp review.cpp rows.cpp runner.cpp scores.cpp series_view.cpp side_files.cpp vintage.cpp
          files/file_command.cpp files/row_file.cpp options/table.cpp options/values.cpp
          verbs/backtest.cpp verbs/forecast.cpp verbs/inspect.cpp
          reports/actuals.cpp reports/backtest_results.cpp reports/basics.cpp
          reports/forecast_results.cpp reports/series_detail.cpp reports/total.cpp
  DEPENDS emmsp_calendar emmsp_io emmsp_device emmsp_forecast emmsp_report emmsp_typed_report
          emmsp_pages fmt::fmt)
target_include_directories(emmsp_commands SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
