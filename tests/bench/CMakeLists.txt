emmsp_add_tests(bench
  SOURCES
    dispatch_test.cpp harness_test.cpp numa_test.cpp one_thread.cpp primes_test.cpp
    statistics_test.cpp tiling_test.cpp transfer_test.cpp
  DEPENDS emmsp_bench emmsp_bench_kernels emmsp_bench_support emmsp_device emmsp_report
          emmsp_runtime_defaults)

if(NOT EMMSP_BACKEND MATCHES "cuda|hip")
  target_sources(test_bench PRIVATE staged_copy_test.cpp)
endif()
target_compile_definitions(test_bench PRIVATE EMMSP_BENCH_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")

# program_test(NAME PATTERN ARGUMENTS...) runs emmsp-bench and looks for PATTERN in what it prints.
function(program_test name pattern)
  add_test(NAME "bench: ${name}" COMMAND emmsp-bench ${ARGN})
  set_tests_properties("bench: ${name}" PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

program_test("primes takes a limit with an exponent" "\ncounts,sieve,1000000,78498,2,"
  primes --limit 1e6 --repeats 2 --threads 1)
program_test("primes takes a method" "\ncounts,trial,1000,168,"
  primes --limit 1000 --method trial --repeats 1 --threads 1)
program_test("primes refuses a fraction" "'1.5' is not a whole number" primes --limit 1.5)
program_test("transfer takes a size with a unit" "\"bytes\": ?8192,"
  transfer --max-size 8KiB --samples 10 --repeats 1 --threads 1 --format json)
program_test("tiling takes a list of lengths" "\nladder,3000,2,shipped,"
  tiling --points 2e3,3e3 --queries 2 --repeats 1 --threads 1)
program_test("dispatch prints a verdict" "\nVerdict\n- Launching"
  dispatch --items 4096 --repeats 1 --threads 1 --format table)
program_test("search times the default model's kernels" "\nkernels,emmsp::fit::ridge,[0-9]+,"
  search --parts kernels --repeats 1 --threads 1)
