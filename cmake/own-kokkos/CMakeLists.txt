# Builds the distribution's Kokkos unless a suitable one is found. This is a folder of its own
# so that the targets of an unsuitable Kokkos, such as Debian's serial one, stay inside it.
get_property(compile_launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
get_property(link_launcher GLOBAL PROPERTY RULE_LAUNCH_LINK)
find_package(Kokkos QUIET HINTS ${own_prefix})
find_package(KokkosKernels QUIET HINTS ${own_prefix})
set(processor_flags)
if(EMMSP_CPU_ARCH STREQUAL portable)
  emmsp_processor_flags(Kokkos::kokkos processor_flags)
endif()
if(KokkosKernels_FOUND AND backend IN_LIST Kokkos_DEVICES AND NOT processor_flags)
  return()
endif()
# A Kokkos for CUDA also puts its launcher before the whole project's compiler.
set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE ${compile_launcher})
set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK ${link_launcher})

execute_process(
  COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} ${PROJECT_SOURCE_DIR}/cmake/build-kokkos.sh host
  RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  emmsp_refuse_kokkos("No Kokkos with the ${backend} backend was found, and none could be built.")
endif()
foreach(package Kokkos KokkosKernels)
  file(GLOB folder ${own_prefix}/lib*/cmake/${package})
  set(${package}_DIR ${folder} CACHE PATH "The folder of ${package}'s CMake files" FORCE)
endforeach()
