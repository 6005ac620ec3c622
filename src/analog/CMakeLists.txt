emmsp_add_module(analog KERNELS EACH_LEVEL SOURCES rerank.cpp DEPENDS emmsp_device)
