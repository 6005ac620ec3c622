#include "options.hpp"

#include "common/usage.hpp"
#include "report/console.hpp"

namespace emmsp::app {
namespace {

using commands::Arity;
using commands::OptionWords;

CLI::Option* add_flag_for(CLI::App& command, const commands::OptionSpec& option,
                          commands::Settings& settings) {
  std::string flags = "--" + std::string(option.name);
  if (option.letter != 0) flags.insert(0, {'-', option.letter, ','});
  const std::string help(option.help);
  const auto set = [&](const OptionWords& words) { set_option(option, words, settings); };
  if (option.arity == Arity::none)
    return command.add_flag_callback(
        flags, [set] { set({}); }, help);
  if (option.arity == Arity::one) {
    return command.add_option_function<std::string>(
        flags, [set](const std::string& word) { set({word}); }, help);
  }
  CLI::Option* flag =
      command.add_option_function<OptionWords>(flags, set, help)->allow_extra_args(false);
  return option.arity == Arity::list ? flag->delimiter(',') : flag;
}

}  // namespace

void add_options(CLI::App& command, commands::OptionGroup group, const std::string& heading,
                 commands::Settings& settings) {
  for (const commands::OptionSpec& option : commands::option_table()) {
    if (option.group != group) continue;
    CLI::Option* flag = add_flag_for(command, option, settings)->group(heading);
    if (!option.placeholder.empty()) flag->type_name(std::string(option.placeholder));
    if (!option.choices.empty()) restrict_to(flag, {option.choices.begin(), option.choices.end()});
  }
}

void add_series_options(CLI::App& command, commands::Settings& settings) {
  using commands::OptionGroup;
  using report::Verbosity;
  add_options(command, OptionGroup::model, "Model", settings);
  add_options(command, OptionGroup::plan, "Plans", settings);
  add_options(command, OptionGroup::input,
              "Input (detected unless given; a column is a name or a number from 1)", settings);
  const auto add_verbosity = [&](const char* flags, Verbosity verbosity, const char* help) {
    command
        .add_flag_callback(
            flags, [=] { report::set_verbosity(verbosity); }, help)
        ->group("Output");
  };
  add_verbosity("-q,--quiet", Verbosity::quiet, "Print only results and errors");
  add_verbosity("--verbose", Verbosity::verbose,
                "Print every note, with no grouping of similar ones");
  add_options(command, OptionGroup::page, "", settings);
}

}  // namespace emmsp::app
