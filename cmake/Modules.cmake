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
# Modules that handle text and files gain little from a processor's own instructions. Without those,
# they are the same in every build, and a compiler cache shares them.
set(computes $<NOT:$<BOOL:$<TARGET_PROPERTY:EMMSP_ANY_PROCESSOR>>>)
if(NOT EMMSP_CPU_ARCH STREQUAL portable)
  target_compile_options(emmsp_flags INTERFACE $<${computes}:-march=${EMMSP_CPU_ARCH}>)
endif()
if(EMMSP_CPU_TUNE)
  target_compile_options(emmsp_flags INTERFACE $<${computes}:-mtune=${EMMSP_CPU_TUNE}>)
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

# emmsp_add_module(NAME [KERNELS] [EACH_LEVEL] [COMPUTES] SOURCES ... [DEPENDS ...]) makes the static
# library emmsp_NAME. Any of the three words compiles it for EMMSP_CPU_ARCH.
# Only a KERNELS module sees Kokkos, and privately, so the others never go through a GPU
# compiler. An EACH_LEVEL module is compiled for each of EMMSP_LEVELS, if the build has several. It
# must then get all its flags through DEPENDS or its source files' properties.
function(emmsp_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "KERNELS;EACH_LEVEL;COMPUTES" "" "SOURCES;DEPENDS")
  set(targets emmsp_${name})
  if(module_EACH_LEVEL AND EMMSP_LEVELS)
    foreach(level ${EMMSP_LEVELS})
      add_library(emmsp_${name}_${level} OBJECT ${module_SOURCES})
      list(APPEND targets emmsp_${name}_${level})
    endforeach()
    emmsp_join_levels(${name})
  else()
    add_library(emmsp_${name} STATIC ${module_SOURCES})
  endif()
  foreach(target ${targets})
    target_link_libraries(${target} PUBLIC emmsp_flags PRIVATE ${module_DEPENDS})
    if(module_KERNELS)
      target_link_libraries(${target} PRIVATE emmsp_kokkos)
      set_target_properties(${target} PROPERTIES EMMSP_KERNELS ON)
    elseif(NOT module_EACH_LEVEL AND NOT module_COMPUTES)
      set_target_properties(${target} PROPERTIES EMMSP_ANY_PROCESSOR ON)
    endif()
  endforeach()
endfunction()
