emmsp_add_module(engine KERNELS EACH_LEVEL SOURCES ensemble_engine.cpp engine.cpp store.cpp DEPENDS emmsp_device emmsp_search emmsp_fit)
