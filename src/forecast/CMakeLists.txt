find_package(Eigen3 3.3 REQUIRED NO_MODULE)

set(eigen_sources correlogram.cpp factor_fit.cpp intervals.cpp)
emmsp_add_module(forecast
  SOURCES backtest.cpp fit_shelf.cpp fit_table.cpp fitter.cpp forecast.cpp job.cpp level_shift.cpp
          matches.cpp options.cpp origins.cpp periods.cpp pipeline.cpp predictor.cpp prepared.cpp
          quantiles.cpp recipe.cpp repair.cpp scores.cpp seasonal.cpp tune.cpp ${eigen_sources}
  DEPENDS emmsp_engine emmsp_device Eigen3::Eigen fmt::fmt)
# GCC 12 warns about its own AVX-512 intrinsics wherever Eigen inlines them.
set_source_files_properties(${eigen_sources} PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS EIGEN_DONT_PARALLELIZE
  COMPILE_OPTIONS -Wno-uninitialized)
set_source_files_properties(options.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EMMSP_VERSION="${PROJECT_VERSION}")
