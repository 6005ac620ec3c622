#include "bench/transfer/transfer.hpp"

#include <memory>

#include "emmsp-bench/benchmark.hpp"

namespace emmsp::app {

void add_transfer(Program& program) {
  const auto options = std::make_shared<bench::TransferOptions>();
  CLI::App& command = add_benchmark(
      program, "transfer", "Time copies by size and kind of memory, and their variation",
      {"emmsp-bench transfer", "emmsp-bench transfer --max-size 64MiB --format json"},
      [options](int repeats) { return bench::run_transfer(*options, repeats); });
  command.add_option("--max-size", options->largest_bytes, "The largest copy, from 1KiB [1GiB]")
      ->type_name("BYTES")
      ->transform(whole_number(bench::smallest_copy_bytes, std::uint64_t{1} << 50))
      ->transform(CLI::AsSizeValue(true).description(""));  // The last one added runs first.
  command.add_option("--samples", options->samples, "Timings for the study of variation [200]")
      ->type_name("N")
      ->transform(whole_number(10, 1'000'000));
}

}  // namespace emmsp::app
