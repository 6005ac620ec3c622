find_package(CLI11 REQUIRED)

add_subdirectory(common)
foreach(program emmsp emmsp-bench)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${program}/CMakeLists.txt)
    add_subdirectory(${program})
  endif()
endforeach()
