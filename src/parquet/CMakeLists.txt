# Only this module differs with Arrow, so adding that to a build costs one file and the links.
find_package(Parquet QUIET)
if(Parquet_FOUND)
  message(STATUS "Parquet: Arrow ${Parquet_VERSION}")
  emmsp_add_module(parquet SOURCES parquet.cpp with_arrow.cpp DEPENDS Parquet::parquet_shared)
  # An Arrow from conda brings a newer C++ library, which only the loader will see.
  target_link_options(emmsp_parquet INTERFACE -Wl,--allow-shlib-undefined)
else()
  message(STATUS "Parquet: none, since Arrow's library was not found")
  emmsp_add_module(parquet SOURCES parquet.cpp without_arrow.cpp)
endif()
set_target_properties(emmsp_parquet PROPERTIES UNITY_BUILD OFF)
