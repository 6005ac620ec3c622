cmake_minimum_required(VERSION 3.21)
project(with_kokkos LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(emmsp REQUIRED)
find_package(Kokkos REQUIRED)
if(TARGET trilinos_kokkoscore)
  # Debian 12's binary package exports a wrong include path.
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()

add_executable(with_kokkos with_kokkos.cpp)
target_link_libraries(with_kokkos PRIVATE emmsp::emmsp Kokkos::kokkos)
