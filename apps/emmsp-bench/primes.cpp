#include "bench/primes/primes.hpp"

#include <memory>

#include "bench/primes/sieve.hpp"
#include "common/usage.hpp"
#include "emmsp-bench/benchmark.hpp"

namespace emmsp::app {

void add_primes(Program& program) {
  const auto options = std::make_shared<bench::PrimesOptions>();
  CLI::App& command =
      add_benchmark(program, "primes", "Count primes by a sieve and by trial division",
                    {"emmsp-bench primes --limit 1e9", "emmsp-bench primes --method trial"},
                    [options](int repeats) { return bench::run_primes(*options, repeats); });
  command
      .add_option_function<std::uint64_t>(
          "--limit", [options](std::uint64_t limit) { options->limit = limit; },
          "Count up to and including this [1e10; for trial 1e7, on a GPU 1e8]")
      ->type_name("N")
      ->transform(whole_number(0, bench::largest_sieve_limit));
  static const std::map<std::string, bench::PrimeMethod> methods = {
      {"sieve", bench::PrimeMethod::sieve}, {"trial", bench::PrimeMethod::trial}};
  add_choice(command, "--method", methods, options->method, "[sieve; with no --limit, both]");
}

}  // namespace emmsp::app
