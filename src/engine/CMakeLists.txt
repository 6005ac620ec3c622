emmsp_add_module(engine KERNELS SOURCES board.cpp engine.cpp store.cpp DEPENDS emmsp_device emmsp_search emmsp_fit)
