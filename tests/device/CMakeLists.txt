add_library(label_printer MODULE label_printer.cpp)
target_link_libraries(label_printer PRIVATE emmsp_flags)
set_target_properties(label_printer PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

emmsp_add_tests(device
  SOURCES allotment_test.cpp callers_test.cpp labels_test.cpp occupancy_test.cpp start_up_test.cpp
  DEPENDS emmsp_device emmsp_forecast)
find_package(OpenMP QUIET)
if(OpenMP_CXX_FOUND)
  target_link_libraries(test_device PRIVATE OpenMP::OpenMP_CXX)
endif()
add_dependencies(test_device emmsp emmsp-bench label_printer)
