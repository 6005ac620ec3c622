emmsp_add_tests(core SOURCES message_test.cpp pipeline_test.cpp text_test.cpp)
