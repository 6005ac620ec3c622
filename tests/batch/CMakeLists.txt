emmsp_add_tests(batch
  SOURCES failures.cpp hash.cpp
          cluster/launchers.cpp cluster/placement.cpp
          plan/dividing.cpp plan/split.cpp
          store/formats.cpp store/resuming.cpp
  DEPENDS emmsp_batch)
add_dependencies(test_batch emmsp)
target_compile_definitions(test_batch PRIVATE
  EMMSP_MPIEXEC="$<TARGET_PROPERTY:emmsp_batch,EMMSP_MPIEXEC>")
