add_executable(emmsp-bench benchmark.cpp dispatch.cpp main.cpp primes.cpp search.cpp tiling.cpp transfer.cpp)
target_link_libraries(emmsp-bench PRIVATE emmsp_app emmsp_bench emmsp_runtime_defaults)
