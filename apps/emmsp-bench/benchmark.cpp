#include "emmsp-bench/benchmark.hpp"

#include <cmath>
#include <memory>
#include <utility>

#include "bench/harness/publish.hpp"
#include "core/setting.hpp"
#include "report/console.hpp"

namespace emmsp::app {

CLI::App& add_benchmark(Program& program, const std::string& name, const std::string& description,
                        const std::vector<std::string>& examples,
                        std::function<bench::Findings(int repeats)> run) {
  const auto destination = std::make_shared<report::Destination>();
  const auto repeats = std::make_shared<int>(0);
  CLI::App& command = program.add_command(name, description, examples, [=, run = std::move(run)] {
    bench::publish(*destination, [&] { return run(*repeats); });
    return done;
  });
  command.add_option("--repeats", *repeats, "Timed runs after the warm-up [fitted to the time]")
      ->type_name("N")
      ->transform(whole_number(1, 1'000'000));
  command.add_flag_callback(
      "-q,--quiet", [] { report::set_verbosity(report::Verbosity::quiet); },
      "No notes or progress");
  add_output_options(command, *destination);
  add_report_option(command, *destination);
  program.add_resource_options(command);
  return command;
}

CLI::Validator whole_number(std::uint64_t least, std::uint64_t most) {
  const auto respell = [=](std::string& text) -> std::string {
    const double value = number_from<double>(text).value_or(-1);
    if (value != std::floor(value) || value < static_cast<double>(least) ||
        value > static_cast<double>(most)) {
      return "'" + text + "' is not a whole number from " + std::to_string(least) + " to " +
             std::to_string(most) + ".";
    }
    text = std::to_string(static_cast<std::uint64_t>(value));
    return "";
  };
  return {respell, ""};
}

}  // namespace emmsp::app
