add_executable(emmsp
  backtest.cpp batch.cpp config.cpp forecast.cpp info.cpp inspect.cpp main.cpp matches.cpp
  options.cpp tune.cpp)
target_link_libraries(emmsp PRIVATE emmsp_app emmsp_batch emmsp_commands)
