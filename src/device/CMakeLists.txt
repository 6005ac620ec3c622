find_package(Threads REQUIRED)
emmsp_add_module(device KERNELS
  SOURCES allotment.cpp gpu.cpp host.cpp runtime.cpp staged_copy.cpp start_up.cpp
  DEPENDS Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(emmsp_device PRIVATE
  EMMSP_VERSION="${PROJECT_VERSION}" EMMSP_CPU_ARCH="${EMMSP_CPU_ARCH}")
if(EMMSP_LEVELS)
  target_sources(emmsp_device PRIVATE level.cpp)
  target_compile_definitions(emmsp_device PRIVATE EMMSP_HAS_LEVELS)
endif()
