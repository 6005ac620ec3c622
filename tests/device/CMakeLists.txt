add_library(label_printer MODULE label_printer.cpp)
target_link_libraries(label_printer PRIVATE emmsp_flags)
set_target_properties(label_printer PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

emmsp_add_tests(device
  SOURCES allotment_test.cpp callers_test.cpp item_shares_test.cpp labels_test.cpp occupancy_test.cpp
          start_up_test.cpp
  DEPENDS emmsp_device emmsp_forecast)
find_package(OpenMP QUIET)
if(OpenMP_CXX_FOUND)
  target_link_libraries(test_device PRIVATE OpenMP::OpenMP_CXX)
endif()
add_dependencies(test_device emmsp emmsp-bench label_printer)

if(EMMSP_LEVELS)
  function(level_test check name)
    add_test(NAME "levels: ${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/levels.sh ${check} ${PROJECT_BINARY_DIR})
    set_tests_properties("levels: ${name}" PROPERTIES SKIP_RETURN_CODE ${EMMSP_SKIP_STATUS})
  endfunction()
  level_test(sealed "a higher level shares no code with the rest of the program")
  level_test(lowered "EMMSP_CPU_LEVEL lowers the level")
  level_test(emulated "older processors run at their own level")
  # All other tests run at this processor's highest level.
  foreach(level sse2 avx2)
    add_test(NAME "levels: the engine's tests pass at ${level}" COMMAND test_engine)
    set_tests_properties("levels: the engine's tests pass at ${level}"
      PROPERTIES ENVIRONMENT EMMSP_CPU_LEVEL=${level})
  endforeach()
endif()
