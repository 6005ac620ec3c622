emmsp_add_tests(plan SOURCES distribution_test.cpp hierarchy_test.cpp runs_test.cpp DEPENDS emmsp_plan emmsp_calendar emmsp_grid)
