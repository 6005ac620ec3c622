#include "common/program.hpp"

#include <algorithm>
#include <sstream>

#include "common/exits.hpp"
#include "common/manual.hpp"
#include "common/usage.hpp"
#include "core/limits.hpp"
#include "emmsp/error.hpp"

namespace emmsp::app {
namespace {

std::string examples_text(const std::vector<std::string>& examples) {
  std::string text = "Examples:";
  for (const std::string& example : examples) text += "\n  " + example;
  return text;
}

int print(const std::string& text) {
  report::Output output("-");
  output.write(text);
  output.commit();
  return done;
}

}  // namespace

Program::Program(const std::string& name, const std::string& description)
    : parser_(description, name) {
  parser_.set_version_flag("--version", name + " " EMMSP_VERSION, "Print the version and exit");
  const auto print_manual = [this] { throw CLI::CallForVersion(manual_page(parser_), done); };
  parser_.add_flag_callback("--manual", print_manual, "Print the manual page's source and exit");
  parser_.require_subcommand(0, 1);
  parser_.get_formatter()->column_width(30);
  parser_.get_formatter()->label("SUBCOMMAND", "COMMAND");
}

CLI::App& Program::add_command(const std::string& name, const std::string& description,
                               const std::vector<std::string>& examples, Action action) {
  CLI::App& command = *parser_.add_subcommand(name, description);
  command.group("Commands");
  if (!examples.empty()) {
    command.footer(examples_text(examples));
    first_examples_.push_back(examples.front());
  }
  actions_[&command] = std::move(action);
  return command;
}

void Program::add_resource_options(CLI::App& command) {
  command
      .add_option("--threads", resources_.threads, "CPU threads [all that this process may use]")
      ->type_name("N")
      ->check(CLI::Range(1, limits::threads).description(""))
      ->group("Resources");
  command
      .add_option_function<int>(
          "--device", [this](int device) { resources_.device = device; },
          "GPU, from 0. Any --kokkos-* flag goes to Kokkos")
      ->type_name("N")
      ->check(CLI::Range(0, 4096).description(""))
      ->group("Resources");
}

int Program::run(int argc, char** argv) {
  parser_.footer(examples_text(first_examples_));
  std::vector<std::string> arguments;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    (argument.starts_with("--kokkos-") ? resources_.kokkos_flags : arguments).push_back(argument);
  }
  try {
    parser_.parse(std::vector(arguments.rbegin(), arguments.rend()));
    if (parser_.get_subcommands().empty()) throw CLI::RequiredError("a command");
  } catch (const CLI::Success& request) {  // --help, --version or --manual
    std::ostringstream text;
    parser_.exit(request, text, text);
    return print(text.str());
  } catch (const CLI::ParseError& error) {
    throw Error(Error::Kind::usage, explain_usage_error(parser_, error));
  }
  device::keep_kokkos_on_this_thread();
  device::configure(resources_);
  return actions_.at(parser_.get_subcommands().front())();
}

void add_output_options(CLI::App& command, report::Destination& destination,
                        bool has_typed_formats) {
  using report::Format;
  std::map<std::string, Format> formats{
      {"csv", Format::csv}, {"json", Format::json}, {"table", Format::table}};
  if (has_typed_formats) formats.insert({{"xlsx", Format::xlsx}, {"parquet", Format::parquet}});
  add_choice(command, "--format", formats, destination.format,
             "Output format [from -o's ending; a table on a terminal; else csv]")
      ->group("Output");
  command.add_option("-o,--output", destination.path, "The file to write [standard output]")
      ->type_name("FILE")
      ->group("Output");
}

void add_report_option(CLI::App& command, report::Destination& destination) {
  command.add_option("--report", destination.report, "Also write an HTML page with charts")
      ->type_name("FILE")
      ->group("Output");
}

int run_program(int argc, char** argv, const std::string& name, const std::string& description,
                const std::function<void(Program&)>& add_commands) {
  reserve_standard_streams();
  prepare_clean_exits(name);
  try {
    Program program(name, description);
    add_commands(program);
    return program.run(argc, argv);
  } catch (...) {
    return report_current_exception();
  }
}

}  // namespace emmsp::app
