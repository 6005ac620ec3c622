find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

emmsp_add_module(commands
  SOURCES actuals.cpp dataset.cpp future_factors.cpp hash.cpp horizon.cpp note_tally.cpp
          owned_factor.cpp pivot.cpp review.cpp rows.cpp runner.cpp scores.cpp series_view.cpp
          side_files.cpp split_ids.cpp survey.cpp vintage.cpp
          files/file_command.cpp files/row_file.cpp
          options/plan_values.cpp options/table.cpp options/values.cpp
          plan/budget.cpp plan/plan_backtest.cpp plan/plan_for_page.cpp plan/plan_forecast.cpp
          plan/plan_rows.cpp plan/scenarios.cpp plan/series_steps.cpp
          verbs/backtest.cpp verbs/forecast.cpp verbs/inspect.cpp
          reports/backtest_results.cpp reports/basics.cpp reports/forecast_results.cpp
          reports/page_total.cpp reports/responses.cpp reports/series_detail.cpp
  DEPENDS emmsp_calendar emmsp_plan emmsp_io emmsp_device emmsp_forecast emmsp_report
          emmsp_typed_report emmsp_pages fmt::fmt)
target_include_directories(emmsp_commands SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
