emmsp_add_tests(pages SOURCES phrases.cpp time_axis.cpp DEPENDS emmsp_pages emmsp_io)
