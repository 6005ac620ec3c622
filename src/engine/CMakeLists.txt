emmsp_add_module(engine KERNELS EACH_LEVEL
  SOURCES engine.cpp ensemble_engine.cpp regression_engine.cpp store.cpp
  DEPENDS emmsp_device emmsp_search emmsp_fit)
