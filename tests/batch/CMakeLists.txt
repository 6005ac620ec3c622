find_package(CLI11 REQUIRED)

emmsp_add_tests(batch
  SOURCES backtest.cpp config.cpp failures.cpp options.cpp side_files.cpp
          cluster/arrays.cpp cluster/launchers.cpp cluster/placement.cpp
          plan/dividing.cpp plan/partition.cpp plan/unchanged.cpp
          store/formats.cpp store/integrity.cpp store/overwriting.cpp store/resuming.cpp
  DEPENDS emmsp_batch emmsp_commands CLI11::CLI11)
add_library(killer MODULE store/killer.cpp)
target_link_libraries(killer PRIVATE emmsp_flags ${CMAKE_DL_LIBS})
set_target_properties(killer PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(test_batch emmsp killer)
target_compile_definitions(test_batch PRIVATE
  EMMSP_MPIEXEC="$<TARGET_PROPERTY:emmsp_batch,EMMSP_MPIEXEC>")

get_target_property(mpiexec emmsp_batch EMMSP_MPIEXEC)
if(mpiexec)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
  add_library(mpich_signals MODULE cluster/mpich_signals.cpp)
  target_link_libraries(mpich_signals PRIVATE emmsp_flags MPI::MPI_CXX)
  set_target_properties(mpich_signals PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_dependencies(test_batch mpich_signals)
endif()
