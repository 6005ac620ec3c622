# These tests compile, so they need the machine that built. A GPU build's tests often run elsewhere.
if(EMMSP_BACKEND MATCHES "cuda|hip")
  return()
endif()

add_test(NAME "install: the installed tree works after it is moved"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
          -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
          "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}" -DKokkos_DIR=${Kokkos_DIR})

add_test(NAME "install: the .deb runs, and depends on the libraries that it loads"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/deb.sh ${CMAKE_CPACK_COMMAND} ${PROJECT_BINARY_DIR})
set_tests_properties("install: the .deb runs, and depends on the libraries that it loads"
  PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME "install: the set-up scripts handle a missing or mismatched Kokkos"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/set_up.sh ${CMAKE_COMMAND} ${CMAKE_GENERATOR})

# Never built: these put the consumers into compile_commands.json, for editors and linters.
foreach(consumer example with_kokkos)
  add_library(consumer_${consumer} OBJECT EXCLUDE_FROM_ALL ${consumer}/${consumer}.cpp)
  target_link_libraries(consumer_${consumer} PRIVATE emmsp::emmsp Kokkos::kokkos)
endforeach()
