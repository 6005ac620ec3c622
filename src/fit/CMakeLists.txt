emmsp_add_module(fit KERNELS SOURCES affine.cpp ridge.cpp DEPENDS emmsp_device emmsp_kokkos_kernels)
