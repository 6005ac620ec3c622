find_package(Catch2 REQUIRED)
list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR})
include(Catch)

add_library(emmsp_test_main STATIC support/main.cpp)
target_link_libraries(emmsp_test_main PUBLIC emmsp_flags Catch2::Catch2)
target_include_directories(emmsp_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# Test code only calls and compares, and builds several times faster without optimisation.
target_compile_options(emmsp_test_main PUBLIC -O0)

# The exit status of a skipped test (support/skip.hpp). Recent Catch2 3 tells CTest this same number.
set(EMMSP_SKIP_STATUS 4)
target_compile_definitions(emmsp_test_main PUBLIC EMMSP_SKIP_STATUS=${EMMSP_SKIP_STATUS})

# emmsp_add_tests(NAME SOURCES ... [DEPENDS ...]) makes the program test_NAME and gives CTest its cases.
function(emmsp_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "" "SOURCES;DEPENDS")
  add_executable(test_${name} ${tests_SOURCES})
  target_link_libraries(test_${name} PRIVATE emmsp_test_main ${tests_DEPENDS})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  if(EMMSP_BACKEND MATCHES "cuda|hip")
    # Listing the cases runs the program, and the machine that builds may have no GPU driver.
    add_test(NAME ${name} COMMAND test_${name})
  else()
    catch_discover_tests(test_${name} TEST_PREFIX "${name}: "
      PROPERTIES SKIP_RETURN_CODE ${EMMSP_SKIP_STATUS})
  endif()
endfunction()

emmsp_add_tests(support SOURCES support/skip_test.cpp)

foreach(folder core calendar grid plan io device engine forecast forecast/dates forecast/effects report pages commands batch bench cli install)
  add_subdirectory(${folder})
endforeach()
