emmsp_add_tests(batch
  SOURCES dividing.cpp failures.cpp formats.cpp launchers.cpp resuming.cpp units.cpp
  DEPENDS emmsp_batch)
add_dependencies(test_batch emmsp)
target_compile_definitions(test_batch PRIVATE
  EMMSP_MPIEXEC="$<TARGET_PROPERTY:emmsp_batch,EMMSP_MPIEXEC>")
