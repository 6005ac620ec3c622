find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED CONFIG)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# A member's file needs no line here.
file(GLOB members CONFIGURE_DEPENDS members/*.cpp)
set(effects basis causes closures design effects evidence extrapolation factor_coding holiday_coding
  learner linear_algebra pool pool_fit pool_prior posterior schedule siblings trace training)
list(TRANSFORM effects REPLACE ".+" "effects/\\0.cpp")
emmsp_add_module(forecast COMPUTES
  SOURCES
    series/correlogram.cpp series/factors.cpp series/input.cpp series/model_settings.cpp
    series/option_checks.cpp series/periods.cpp series/seasonality.cpp series/shape.cpp
    series/values.cpp
    dates/date_effects.cpp dates/date_rules.cpp dates/departures.cpp dates/holiday_match.cpp
    dates/lone_dates.cpp dates/profiles.cpp dates/recurring_dates.cpp dates/stretches.cpp
    ${effects}
    prepare/factors.cpp prepare/job.cpp prepare/prepared.cpp prepare/repair.cpp prepare/runs.cpp
    model/fitter.cpp model/predicted.cpp model/student.cpp
    ${members}
    combine/batch.cpp combine/ensemble.cpp combine/history.cpp combine/parts.cpp
    combine/trials.cpp
    classic/classic.cpp classic/errors.cpp classic/factor_fit.cpp classic/fit_table.cpp
    classic/intervals.cpp classic/order_statistics.cpp classic/point_model.cpp
    classic/spill_file.cpp
    clock_changes.cpp explain.cpp factor_changes.cpp forecast.cpp groups.cpp matches.cpp refits.cpp
    evaluate/backtest.cpp evaluate/origins.cpp evaluate/scores.cpp evaluate/tune.cpp
    evaluate/vintages.cpp
  DEPENDS emmsp_calendar emmsp_engine emmsp_device Boost::headers Eigen3::Eigen fmt::fmt)
target_include_directories(emmsp_forecast SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# Eigen must start no threads, and must not size its blocks by the caches, or sums would differ
# between the nodes of a cluster.
target_compile_definitions(emmsp_forecast PRIVATE EIGEN_DONT_PARALLELIZE EIGEN_NO_CPUID)
# GCC 12 warns about its own AVX-512 intrinsics wherever Eigen inlines them.
set_source_files_properties(series/correlogram.cpp classic/factor_fit.cpp classic/errors.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS -Wno-uninitialized)
set_source_files_properties(model/student.cpp members/filters.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(effects/linear_algebra.cpp effects/siblings.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${emmsp_whole_vectors}")
set_source_files_properties(series/option_checks.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EMMSP_VERSION="${PROJECT_VERSION}")
