add_library(label_printer MODULE label_printer.cpp)
target_link_libraries(label_printer PRIVATE emmsp_flags)
set_target_properties(label_printer PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

emmsp_add_tests(device SOURCES labels_test.cpp start_up_test.cpp)
add_dependencies(test_device emmsp emmsp-bench label_printer)
