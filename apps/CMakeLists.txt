find_package(CLI11 REQUIRED)

add_subdirectory(common)
add_subdirectory(emmsp)
add_subdirectory(emmsp-bench)
