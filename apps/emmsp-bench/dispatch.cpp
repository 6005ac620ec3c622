#include "bench/dispatch/dispatch.hpp"

#include <memory>

#include "emmsp-bench/benchmark.hpp"

namespace emmsp::app {

void add_dispatch(Program& program) {
  const auto options = std::make_shared<bench::DispatchOptions>();
  CLI::App& command =
      add_benchmark(program, "dispatch", "Time launches, barriers, policies, lanes and scratch",
                    {"emmsp-bench dispatch --threads 4"},
                    [options](int repeats) { return bench::run_dispatch(*options, repeats); });
  command.add_option("--items", options->items, "Size of the large kernels [2^22; 2^24 on a GPU]")
      ->type_name("N")
      ->transform(whole_number(bench::least_dispatch_items, bench::most_dispatch_items));
}

}  // namespace emmsp::app
