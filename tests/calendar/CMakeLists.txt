emmsp_add_tests(calendar SOURCES holidays_test.cpp parse_test.cpp time_grid_test.cpp DEPENDS emmsp_calendar)
