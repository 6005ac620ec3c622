emmsp_add_module(device KERNELS SOURCES gpu.cpp host.cpp runtime.cpp staged_copy.cpp DEPENDS ${CMAKE_DL_LIBS})
target_compile_definitions(emmsp_device PRIVATE
  EMMSP_VERSION="${PROJECT_VERSION}" EMMSP_CPU_ARCH="${EMMSP_CPU_ARCH}")
