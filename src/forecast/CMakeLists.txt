find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED CONFIG)

# A member's file needs no line here.
file(GLOB members CONFIGURE_DEPENDS members/*.cpp)
emmsp_add_module(forecast
  SOURCES
    series/correlogram.cpp series/input.cpp series/model_settings.cpp series/option_checks.cpp
    series/periods.cpp series/seasonality.cpp series/values.cpp
    dates/date_rules.cpp dates/departures.cpp dates/effects.cpp dates/flags.cpp
    dates/listed_holidays.cpp dates/profiles.cpp dates/recurring_dates.cpp dates/stretches.cpp
    prepare/job.cpp prepare/prepared.cpp prepare/repair.cpp prepare/runs.cpp prepare/shape.cpp
    model/fitter.cpp model/predicted.cpp model/student.cpp
    ${members}
    combine/batch.cpp combine/ensemble.cpp combine/history.cpp combine/trials.cpp
    classic/classic.cpp classic/errors.cpp classic/factor_fit.cpp classic/fit_table.cpp
    classic/intervals.cpp classic/order_statistics.cpp classic/point_model.cpp
    classic/spill_file.cpp
    clock_changes.cpp explain.cpp forecast.cpp groups.cpp matches.cpp pool.cpp refits.cpp
    evaluate/backtest.cpp evaluate/origins.cpp evaluate/scores.cpp evaluate/tune.cpp
    evaluate/vintages.cpp
  DEPENDS emmsp_calendar emmsp_engine emmsp_device Boost::headers Eigen3::Eigen fmt::fmt)
# GCC 12 warns about its own AVX-512 intrinsics wherever Eigen inlines them.
set_source_files_properties(series/correlogram.cpp classic/factor_fit.cpp classic/errors.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS EIGEN_DONT_PARALLELIZE
  COMPILE_OPTIONS -Wno-uninitialized)
set_source_files_properties(model/student.cpp members/filters.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(series/option_checks.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EMMSP_VERSION="${PROJECT_VERSION}")
