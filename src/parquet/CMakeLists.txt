# Only this module differs with Arrow, so adding that to a build costs two files and the links.
emmsp_add_module(parquet SOURCES parquet.cpp DEPENDS ${CMAKE_DL_LIBS})
set_target_properties(emmsp_parquet PROPERTIES UNITY_BUILD OFF)
find_package(Parquet QUIET)
if(NOT Parquet_FOUND)
  message(STATUS "Parquet: none, since Arrow's library was not found")
  return()
endif()

message(STATUS "Parquet: Arrow ${Parquet_VERSION}")
add_library(emmsp_arrow MODULE with_arrow.cpp)
target_link_libraries(emmsp_arrow PRIVATE emmsp_flags Parquet::parquet_shared)
set_target_properties(emmsp_arrow PROPERTIES UNITY_BUILD OFF INSTALL_RPATH_USE_LINK_PATH ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/emmsp)
install(TARGETS emmsp_arrow DESTINATION lib/emmsp)
add_dependencies(emmsp_parquet emmsp_arrow)
target_compile_definitions(emmsp_parquet PRIVATE EMMSP_ARROW_MODULE="$ORIGIN/../lib/emmsp/libemmsp_arrow.so")
# An Arrow from conda needs its newer C++ library from the program's start. Linking Arrow puts that
# folder on the search path, and the linker then drops Arrow itself as unused.
target_link_libraries(emmsp_parquet PRIVATE Parquet::parquet_shared)
target_link_options(emmsp_parquet INTERFACE -Wl,--as-needed,--allow-shlib-undefined)
