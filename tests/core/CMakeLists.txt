emmsp_add_tests(core SOURCES pipeline_test.cpp text_test.cpp)
