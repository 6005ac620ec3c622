find_package(Eigen3 REQUIRED NO_MODULE)

# Brute force is the one part of the tests that needs the optimiser.
add_library(emmsp_oracle STATIC
  oracle_bank.cpp oracle_combiner.cpp oracle_fit.cpp oracle_recent.cpp oracle_regression.cpp
  oracle_search.cpp)
target_include_directories(emmsp_oracle PRIVATE ..)
target_link_libraries(emmsp_oracle PRIVATE emmsp_flags Eigen3::Eigen)
target_compile_definitions(emmsp_oracle PRIVATE EIGEN_DONT_PARALLELIZE EIGEN_DONT_VECTORIZE)
target_compile_options(emmsp_oracle PRIVATE -O1)

# The cases tagged [small] reach every kernel of the slot table, and are quick even under a sanitizer.
emmsp_add_tests(engine
  SOURCES bank_test.cpp batch_test.cpp combiner_test.cpp fit_test.cpp recent_test.cpp search_test.cpp
          regression_test.cpp summary_test.cpp
  DEPENDS emmsp_engine emmsp_oracle)
# It sees emmsp::Model, which the others' engine::FitKind would clash with.
set_source_files_properties(summary_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
