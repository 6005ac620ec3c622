add_library(emmsp_app STATIC exits.cpp manual.cpp program.cpp usage.cpp)
target_include_directories(emmsp_app PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_compile_definitions(emmsp_app PRIVATE EMMSP_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise. Not -O0, though: the linker would hand its unoptimised copies of
# std::string's functions to every module.
target_compile_options(emmsp_app PUBLIC $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(emmsp_app PUBLIC emmsp_flags CLI11::CLI11 emmsp_report emmsp_device)

# What an executable links to set its runtimes' defaults. A shared libgomp would read its
# variables before the program could set them. A shared Kokkos brings its own.
add_library(emmsp_runtime_defaults OBJECT runtime_defaults.cpp)
target_link_libraries(emmsp_runtime_defaults PRIVATE emmsp_flags)
get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
find_library(STATIC_GOMP libgomp.a HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND OPENMP IN_LIST Kokkos_DEVICES AND STATIC_GOMP
   AND kokkos_type STREQUAL STATIC_LIBRARY)
  target_link_libraries(emmsp_runtime_defaults INTERFACE "-Wl,--whole-archive,${STATIC_GOMP},--no-whole-archive")
endif()
