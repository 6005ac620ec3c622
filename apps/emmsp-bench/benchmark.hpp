// What every subcommand of emmsp-bench shares.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/harness/findings.hpp"
#include "common/program.hpp"

namespace emmsp::app {

/// Adds a subcommand with --repeats and the output and resource options. `run` gets --repeats, or
/// 0 if that was not given.
CLI::App& add_benchmark(Program& program, const std::string& name, const std::string& description,
                        const std::vector<std::string>& examples,
                        std::function<bench::Findings(int repeats)> run);

/// For Option::transform: takes a whole number from `least` to `most`, also written as in 1e9.
CLI::Validator whole_number(std::uint64_t least, std::uint64_t most);

void add_tiling(Program& program);
void add_search(Program& program);
void add_transfer(Program& program);
void add_primes(Program& program);
void add_dispatch(Program& program);

}  // namespace emmsp::app
