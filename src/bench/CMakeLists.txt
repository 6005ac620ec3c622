# Host code that the kernels and the benchmarks both use.
emmsp_add_module(bench_support
  SOURCES
    harness/statistics.cpp
    primes/legendre.cpp primes/sieve_plan.cpp
    transfer/host_room.cpp transfer/link_fit.cpp transfer/topology.cpp)

option(EMMSP_USE_HWLOC "Compare NUMA nodes in emmsp-bench transfer, if hwloc is found" ON)
find_package(PkgConfig QUIET)
if(EMMSP_USE_HWLOC AND PkgConfig_FOUND)
  pkg_check_modules(hwloc IMPORTED_TARGET hwloc>=2.0)
  if(hwloc_FOUND)
    target_link_libraries(emmsp_bench_support PRIVATE PkgConfig::hwloc)
    target_compile_definitions(emmsp_bench_support PUBLIC EMMSP_HAS_HWLOC)
  endif()
endif()

# The loop that the kernels are timed against gets the same instructions as they do.
emmsp_add_module(bench_plain EACH_LEVEL SOURCES tiling/plain_loop.cpp)
target_link_libraries(emmsp_bench_support INTERFACE emmsp_bench_plain)

# Kernel files offer work to time, through headers that need no Kokkos.
emmsp_add_module(bench_kernels KERNELS EACH_LEVEL
  SOURCES
    dispatch/access.cpp dispatch/loops.cpp dispatch/teams.cpp
    harness/kernel_times.cpp harness/peak.cpp harness/timed_work.cpp
    primes/sieve.cpp primes/trial_division.cpp
    tiling/ladder.cpp
    transfer/copies.cpp
  DEPENDS emmsp_bench_support emmsp_device)

# What times that work and draws verdicts from the times stays clear of the GPU compiler.
emmsp_add_module(bench
  SOURCES
    dispatch/dispatch.cpp
    harness/findings.cpp harness/measure.cpp harness/progress.cpp harness/publish.cpp
    primes/primes.cpp
    search/hard_series.cpp search/model_kernels.cpp search/regressions.cpp search/search.cpp
    search/workload.cpp
    tiling/rung_timings.cpp tiling/tiling.cpp
    transfer/transfer.cpp transfer/variation.cpp
  DEPENDS emmsp_bench_kernels emmsp_bench_support emmsp_forecast emmsp_engine emmsp_device emmsp_report fmt::fmt)
