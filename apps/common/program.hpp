// What emmsp and emmsp-bench share: parsing, the common options, errors and exit statuses.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "device/runtime.hpp"
#include "report/destination.hpp"

namespace emmsp::app {

enum ExitStatus { done = 0, failed = 1, bad_usage = 2, some_series_failed = 3 };

/// A program's commands and its parser.
///
///     int main(int argc, char** argv) {
///       return emmsp::app::run_program(argc, argv, "name", "What it does", [](Program& program) {
///         auto job = std::make_shared<Job>();
///         CLI::App& command = program.add_command("verb", "What it does", {"name verb --limit 9"},
///                                                 [job] { return run(*job); });
///         add_output_options(command, job->destination);
///         program.add_resource_options(command);
///       });
///     }
class Program {
 public:
  using Action = std::function<int()>;

  Program(const std::string& name, const std::string& description);

  /// `action` runs after parsing and device::configure, and returns the exit status. It reports
  /// a failure by throwing. `examples` are whole command lines, for --help and the manual page.
  CLI::App& add_command(const std::string& name, const std::string& description,
                        const std::vector<std::string>& examples, Action action);

  /// --threads and --device. Every command takes --kokkos-* flags.
  void add_resource_options(CLI::App& command);

  /// As parsed, for an action that changes them and calls device::configure again.
  device::StartOptions& resources() { return resources_; }

  int run(int argc, char** argv);

 private:
  CLI::App parser_;
  device::StartOptions resources_;
  std::map<const CLI::App*, Action> actions_;
  std::vector<std::string> first_examples_;
};

/// --format and -o.
void add_output_options(CLI::App& command, report::Destination& destination,
                        bool has_typed_formats = false);

/// --report.
void add_report_option(CLI::App& command, report::Destination& destination);

/// The whole of `main`: the one place where exceptions become messages and exit statuses.
int run_program(int argc, char** argv, const std::string& name, const std::string& description,
                const std::function<void(Program&)>& add_commands);

}  // namespace emmsp::app
