cmake_minimum_required(VERSION 3.21)
project(with_kokkos LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(emmsp REQUIRED)
find_package(Kokkos REQUIRED)
add_executable(with_kokkos with_kokkos.cpp)
target_link_libraries(with_kokkos PRIVATE emmsp::emmsp Kokkos::kokkos)
