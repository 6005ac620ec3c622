emmsp_add_tests(calendar SOURCES grid_test.cpp parse_test.cpp DEPENDS emmsp_calendar)
