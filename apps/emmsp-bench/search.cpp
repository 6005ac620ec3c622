#include "bench/search/search.hpp"

#include <memory>

#include "emmsp-bench/benchmark.hpp"

namespace emmsp::app {

void add_search(Program& program) {
  const auto options = std::make_shared<bench::SearchOptions>();
  CLI::App& command = add_benchmark(
      program, "search", "Time the shipped search and fits, and give their share of the peak",
      {"emmsp-bench search", "emmsp-bench search --parts queries,fits --threads 1"},
      [options](int repeats) { return bench::run_search(*options, repeats); });
  const auto points = whole_number(bench::least_search_points, bench::most_search_points);
  const auto requests = whole_number(1, bench::most_search_requests);
  command
      .add_option("--parts", options->parts,
                  "Of queries, seasonal, origins, fits, kernels, hard and sizes [all]")
      ->type_name("PART,...")
      ->delimiter(',')
      ->check(CLI::IsMember(
                  std::vector<std::string>(bench::search_parts.begin(), bench::search_parts.end()))
                  .description(""));
  command.add_option("--points", options->points, "Series length for a batch of queries [1000000]")
      ->type_name("N")
      ->transform(points);
  command.add_option("--queries", options->queries, "Queries in a batch [200; 365 on a GPU]")
      ->type_name("N")
      ->transform(requests);
  command
      .add_option("--origin-points", options->origin_points,
                  "Series length for every origin [100000; 1000000 on a GPU]")
      ->type_name("N")
      ->transform(points);
  command.add_option("--fits", options->fits, "Fits in a batch [200; 8000 on a GPU]")
      ->type_name("N")
      ->transform(requests);
}

}  // namespace emmsp::app
