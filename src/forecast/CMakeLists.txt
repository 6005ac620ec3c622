find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED CONFIG)

# A member's file needs no line here.
file(GLOB members CONFIGURE_DEPENDS members/*.cpp)
emmsp_add_module(forecast
  SOURCES
    explain.cpp fitter.cpp forecast.cpp groups.cpp matches.cpp options.cpp predict.cpp runs.cpp
    clock_changes.cpp student.cpp
    prepare/correlogram.cpp prepare/input.cpp prepare/job.cpp prepare/periods.cpp
    prepare/prepared.cpp prepare/recipe.cpp prepare/repair.cpp prepare/rhythm.cpp
    prepare/shape.cpp
    dates/date_rules.cpp dates/departures.cpp dates/effects.cpp dates/flags.cpp dates/lessons.cpp
    dates/listed_holidays.cpp dates/profiles.cpp dates/recurring_dates.cpp dates/stretches.cpp
    ${members}
    combine/ensemble.cpp combine/history.cpp combine/round.cpp combine/trials.cpp
    alone/classic.cpp alone/factor_fit.cpp alone/finisher.cpp alone/fit_shelf.cpp
    alone/fit_table.cpp alone/intervals.cpp alone/lone_model.cpp alone/order_statistics.cpp
    evaluate/backtest.cpp evaluate/origins.cpp evaluate/scores.cpp evaluate/tune.cpp
    evaluate/vintages.cpp
  DEPENDS emmsp_calendar emmsp_engine emmsp_device Boost::headers Eigen3::Eigen fmt::fmt)
# GCC 12 warns about its own AVX-512 intrinsics wherever Eigen inlines them.
set_source_files_properties(prepare/correlogram.cpp alone/factor_fit.cpp alone/intervals.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS EIGEN_DONT_PARALLELIZE
  COMPILE_OPTIONS -Wno-uninitialized)
set_source_files_properties(student.cpp members/filters.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(options.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EMMSP_VERSION="${PROJECT_VERSION}")
