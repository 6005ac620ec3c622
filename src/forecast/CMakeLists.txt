find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED CONFIG)

# A member's file needs no line here.
file(GLOB members CONFIGURE_DEPENDS members/*.cpp)
emmsp_add_module(forecast
  SOURCES
    forecast.cpp groups.cpp matches.cpp options.cpp
    prepare/correlogram.cpp prepare/input.cpp prepare/job.cpp prepare/level_shift.cpp
    prepare/periods.cpp prepare/prepared.cpp prepare/recipe.cpp prepare/repair.cpp
    ${members}
    combine/combiner.cpp combine/fit_shelf.cpp combine/fit_table.cpp combine/intervals.cpp
    combine/order_statistics.cpp combine/pipeline.cpp combine/student.cpp
    evaluate/backtest.cpp evaluate/origins.cpp evaluate/scores.cpp evaluate/tune.cpp
  DEPENDS emmsp_calendar emmsp_engine emmsp_device Boost::headers Eigen3::Eigen fmt::fmt)
# GCC 12 warns about its own AVX-512 intrinsics wherever Eigen inlines them.
set_source_files_properties(prepare/correlogram.cpp members/factor_fit.cpp combine/intervals.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS EIGEN_DONT_PARALLELIZE
  COMPILE_OPTIONS -Wno-uninitialized)
set_source_files_properties(combine/student.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(options.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EMMSP_VERSION="${PROJECT_VERSION}")
