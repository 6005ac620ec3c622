emmsp_add_tests(cli SOURCES accuracy.cpp commands.cpp distributions.cpp exits.cpp
                            formats.cpp future.cpp horizon.cpp jobs.cpp notes.cpp outputs.cpp planning.cpp plans.cpp report_contents.cpp
                            reports.cpp samples.cpp terminal.cpp usage.cpp look_ahead.cpp time_zones.cpp)
add_dependencies(test_cli emmsp emmsp-bench)
