cmake_minimum_required(VERSION 3.21)
project(example LANGUAGES CXX)

find_package(emmsp REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE emmsp::emmsp)
