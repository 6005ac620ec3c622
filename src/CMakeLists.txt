# A module may use only those listed before it.
foreach(module core calendar io device search fit engine forecast report job batch bench)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${module}/CMakeLists.txt)
    add_subdirectory(${module})
  endif()
endforeach()
