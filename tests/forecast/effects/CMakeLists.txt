emmsp_add_tests(effects SOURCES factors.cpp holidays.cpp parts.cpp pool.cpp DEPENDS emmsp_forecast)
