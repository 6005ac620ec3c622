# Kernel files offer work to time through headers that need no Kokkos. Everything that times it,
# and draws verdicts from the times, stays clear of the GPU compiler.
emmsp_add_module(bench_kernels KERNELS
  SOURCES
    harness/peak.cpp harness/trial.cpp
    primes/sieve.cpp primes/trial_division.cpp
  DEPENDS emmsp_bench_support emmsp_device)

emmsp_add_module(bench_support
  SOURCES
    harness/statistics.cpp
    primes/legendre.cpp primes/sieve_plan.cpp
    tiling/plain_loop.cpp)

emmsp_add_module(bench
  SOURCES
    harness/findings.cpp harness/measure.cpp harness/publish.cpp
    primes/primes.cpp
  DEPENDS emmsp_bench_kernels emmsp_bench_support emmsp_device emmsp_report fmt::fmt)
