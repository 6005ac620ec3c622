emmsp_add_module(analog KERNELS SOURCES rerank.cpp DEPENDS emmsp_device)
