emmsp_add_tests(job SOURCES settings.cpp time_axis.cpp DEPENDS emmsp_job emmsp_io)
