emmsp_add_tests(core SOURCES text_test.cpp)
