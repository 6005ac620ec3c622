// CLI11 reads the TOML. Its own --config serves only a program's top level in version 2.1.
#include "config.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

#include "batch/store/versions.hpp"
#include "commands/settings.hpp"
#include "common/usage.hpp"
#include "core/words.hpp"

namespace emmsp::app {
namespace {

std::string_view without_comment(std::string_view line) {
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quote == 0 && line[i] == '#') return line.substr(0, i);
    if (quote == 0 && (line[i] == '"' || line[i] == '\'')) {
      quote = line[i];
    } else if (line[i] == quote) {
      quote = 0;
    }
  }
  return line;
}

/// CLI11 2.1 would cut a line at the # of "#N/A", and misread an array that opens at a line's end.
std::string plain_lines(std::istream& file) {
  std::string text;
  for (std::string whole; std::getline(file, whole);) {
    std::string_view line = trim(without_comment(whole));
    take_prefix(line, "\ufeff");
    text += line;
    if (!text.ends_with('[')) text += '\n';
  }
  return text;
}

std::vector<CLI::ConfigItem> read_items(const std::string& path) {
  std::ifstream file(path);
  if (!file || std::filesystem::is_directory(path)) {
    throw Error(Error::Kind::usage, "cannot read the config file " + path + ". Check the path.");
  }
  std::istringstream text(plain_lines(file));
  std::vector<CLI::ConfigItem> items = CLI::ConfigTOML().comment('\0')->from_config(text);
  // These mark where a table begins and ends.
  std::erase_if(items, [](const auto& item) { return item.name == "++" || item.name == "--"; });
  return items;
}

CLI::Option& option_for(CLI::App& command, const std::string& path, const CLI::ConfigItem& item) {
  const bool is_ours = item.parents.empty() || item.parents == std::vector{command.get_name()};
  std::vector<std::string> keys;
  for (CLI::Option* option : command.get_options()) {
    if (!option->get_configurable()) continue;
    keys.push_back(CLI::detail::to_lower(option->get_single_name()));
    if (is_ours && keys.back() == CLI::detail::to_lower(item.name)) return *option;
  }
  const std::string hint = suggestion(item.name, keys);
  throw Error(Error::Kind::usage, path + ": '" + item.fullname() + "' is not an option of " +
                                      command.get_name() + "." +
                                      (hint.empty() ? " Remove it." : hint));
}

void apply_config(CLI::App& command, const std::string& path) {
  std::vector<CLI::ConfigItem> items = read_items(path);
  std::erase_if(items, [&](const CLI::ConfigItem& item) {
    if (item.name != "format_version") return false;
    const int version =
        commands::parse_count(path + ": format_version", CLI::detail::join(item.inputs));
    batch::refuse_newer(path, version, batch::config_version, Error::Kind::usage);
    return true;
  });
  for (const CLI::ConfigItem& item : items) {
    CLI::Option& option = option_for(command, path, item);
    if (!option.empty()) continue;
    try {
      option.add_result(item.inputs)->run_callback();
    } catch (const std::runtime_error& error) {
      throw Error(Error::Kind::usage, path + ": " + error.what());
    }
  }
}

}  // namespace

void add_config_option(CLI::App& command) {
  command
      .add_option_function<std::string>(
          "--config", [&command](const std::string& path) { apply_config(command, path); },
          "Take further options from this TOML file")
      ->type_name("FILE")
      ->configurable(false);
}

}  // namespace emmsp::app
