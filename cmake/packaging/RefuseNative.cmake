# Run by CPack. A package built for this machine's CPU would crash on an older one.
if(CPACK_EMMSP_CPU_ARCH STREQUAL native)
  message(FATAL_ERROR "This build is tuned to this machine's CPU. Make a portable package with\n"
                      "  cmake --preset package && cmake --build --preset package")
endif()
