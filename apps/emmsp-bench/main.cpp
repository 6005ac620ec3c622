#include "emmsp-bench/benchmark.hpp"

int main(int argc, char** argv) {
  using namespace emmsp::app;
  return run_program(argc, argv, "emmsp-bench", "Benchmarks that explain this machine",
                     [](Program& program) {
                       add_tiling(program);
                       add_search(program);
                       add_transfer(program);
                       add_primes(program);
                       add_dispatch(program);
                     });
}
