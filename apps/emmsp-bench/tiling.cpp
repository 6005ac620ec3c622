#include "bench/tiling/tiling.hpp"

#include <memory>

#include "emmsp-bench/benchmark.hpp"

namespace emmsp::app {

void add_tiling(Program& program) {
  const auto options = std::make_shared<bench::TilingOptions>();
  CLI::App& command = add_benchmark(
      program, "tiling", "Show what scratch and register tiles do for the search",
      {"emmsp-bench tiling --report tiling.html", "emmsp-bench tiling --points 1e6 --queries 100"},
      [options](int repeats) { return bench::run_tiling(*options, repeats); });
  command.add_option("--points", options->points, "Series lengths [18000,100000,1000000]")
      ->type_name("N")
      ->delimiter(',')
      ->transform(whole_number(bench::least_tiling_points, bench::most_tiling_points));
  command.add_option("--queries", options->queries, "Queries in a batch [32; 365 on a GPU]")
      ->type_name("N")
      ->transform(whole_number(1, bench::most_tiling_queries));
}

}  // namespace emmsp::app
