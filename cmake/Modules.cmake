# How emmsp's own targets are declared, so that they all share one set of flags.

add_library(emmsp_flags INTERFACE)
target_include_directories(emmsp_flags INTERFACE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/include)
target_compile_options(emmsp_flags INTERFACE -Wall -Wextra -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  # GCC 12 warns of an overlap in `"text" + std::string` that is not there.
  target_compile_options(emmsp_flags INTERFACE -Wno-restrict)
endif()
if(EMMSP_WARNINGS_AS_ERRORS)
  target_compile_options(emmsp_flags INTERFACE -Werror)
endif()
if(NOT EMMSP_CPU_ARCH STREQUAL portable)
  target_compile_options(emmsp_flags INTERFACE -march=${EMMSP_CPU_ARCH})
endif()
if(EMMSP_CPU_TUNE)
  target_compile_options(emmsp_flags INTERFACE -mtune=${EMMSP_CPU_TUNE})
endif()

# A compiler that may fuse a multiply with an add does so in some copies of a loop and not in others,
# such as those for series with and without gaps. A forecast would then depend on more than its own
# history. Kernel modules need the fused instruction's speed, and write their sums in one form.
set(on_host $<NOT:$<BOOL:$<TARGET_PROPERTY:EMMSP_KERNELS>>>)
target_compile_options(emmsp_flags INTERFACE $<${on_host}:-ffp-contract=off>)

if(EMMSP_BACKEND STREQUAL hip)
  # hipcc takes every file for HIP, which compiles it twice, and Debian 12's crashes on std::map then.
  target_compile_options(emmsp_flags INTERFACE $<${on_host}:-xc++>)
endif()

# emmsp_add_module(NAME [KERNELS] SOURCES ... [DEPENDS ...]) makes the static library emmsp_NAME.
# Only a KERNELS module sees Kokkos, and privately, so the others never go through a GPU compiler.
function(emmsp_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "KERNELS" "" "SOURCES;DEPENDS")
  add_library(emmsp_${name} STATIC ${module_SOURCES})
  target_link_libraries(emmsp_${name} PUBLIC emmsp_flags PRIVATE ${module_DEPENDS})
  if(module_KERNELS)
    target_link_libraries(emmsp_${name} PRIVATE emmsp_kokkos)
    set_target_properties(emmsp_${name} PROPERTIES EMMSP_KERNELS ON)
  endif()
endfunction()
