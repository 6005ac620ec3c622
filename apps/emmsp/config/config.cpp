// CLI11's own --config serves only a program's top level in version 2.1, and not a subcommand.
#include "config/config.hpp"

#include "common/usage.hpp"
#include "config/file.hpp"
#include "emmsp/error.hpp"

namespace emmsp::app {
namespace {

CLI::Option& option_for(CLI::App& command, const ConfigEntry& entry) {
  const bool is_ours = entry.tables.empty() || entry.tables == std::vector{command.get_name()};
  std::vector<std::string> keys;
  for (CLI::Option* option : command.get_options()) {
    if (!option->get_configurable()) continue;
    keys.push_back(CLI::detail::to_lower(option->get_single_name()));
    if (is_ours && keys.back() == CLI::detail::to_lower(entry.key)) return *option;
  }
  std::string full_key;
  for (const std::string& table : entry.tables) full_key += table + '.';
  const std::string hint = suggestion(entry.key, keys);
  throw Error(Error::Kind::usage, entry.place + ": '" + full_key + entry.key +
                                      "' is not an option of " + command.get_name() + "." +
                                      (hint.empty() ? " Remove it." : hint));
}

void apply_config(CLI::App& command, const std::string& path) {
  for (const ConfigEntry& entry : read_config_file(path)) {
    CLI::Option& option = option_for(command, entry);
    if (!option.empty()) continue;
    try {
      option.add_result(entry.values)->run_callback();
    } catch (const std::runtime_error& error) {
      throw Error(Error::Kind::usage, entry.place + ": " + error.what());
    }
  }
}

}  // namespace

void add_config_option(CLI::App& command) {
  command
      .add_option_function<std::string>(
          "--config", [&command](const std::string& path) { apply_config(command, path); },
          "Read more options from this TOML file")
      ->type_name("FILE")
      ->configurable(false);
}

}  // namespace emmsp::app
