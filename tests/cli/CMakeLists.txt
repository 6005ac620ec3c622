emmsp_add_tests(cli SOURCES commands.cpp exits.cpp future.cpp horizon.cpp reports.cpp
                            samples.cpp terminal.cpp usage.cpp)
add_dependencies(test_cli emmsp emmsp-bench)
