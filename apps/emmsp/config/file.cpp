#include "config/file.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "batch/store/versions.hpp"
#include "commands/options/values.hpp"
#include "config/format_1.hpp"

namespace emmsp::app {
namespace {

std::string place_of(const std::string& path, const toml::source_region& region) {
  return fmt::format("{}: line {}", path, region.begin.line);
}

std::string text_of(const toml::node& value, const std::string& place) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* number = value.as_integer()) return std::to_string(number->get());
  if (const auto* number = value.as_floating_point()) return fmt::format("{}", number->get());
  if (!value.is_value()) {
    throw Error(Error::Kind::usage, place + ": a list may hold only text, numbers and dates.");
  }
  std::ostringstream text;
  text << toml::node_view(value);
  return text.str();
}

void add_entries(const toml::table& table, const std::string& path,
                 const std::vector<std::string>& tables, std::vector<ConfigEntry>& entries) {
  for (const auto& [key, value] : table) {
    ConfigEntry entry{place_of(path, key.source()), tables, std::string(key.str()), {}};
    if (const toml::table* inner = value.as_table()) {
      entry.tables.push_back(entry.key);
      add_entries(*inner, path, entry.tables, entries);
      continue;
    }
    if (const toml::array* list = value.as_array()) {
      for (const toml::node& item : *list) entry.values.push_back(text_of(item, entry.place));
    } else {
      entry.values.push_back(text_of(value, entry.place));
    }
    if (entry.values.empty()) {
      throw Error(
          Error::Kind::usage,
          fmt::format("{}: '{}' is empty. Give it a value, or remove it.", entry.place, entry.key));
    }
    entries.push_back(std::move(entry));
  }
}

/// Removes `format_version` from the entries, and returns it.
int take_version(std::vector<ConfigEntry>& entries, const std::string& path) {
  int version = 1;
  std::erase_if(entries, [&](const ConfigEntry& entry) {
    if (entry.key != "format_version") return false;
    version = commands::GivenOption{path + ": format_version", entry.values}.count();
    batch::refuse_newer(path, version, batch::config_version, Error::Kind::usage);
    return true;
  });
  return version;
}

/// Whether it names a format later than 1. Nothing else in it may be judged before that is known.
bool is_strict(const toml::table& document) {
  const auto is_later = [](auto version) { return version && version.value_or(1) != 1; };
  return is_later(document["format_version"]) || is_later(document["batch"]["format_version"]);
}

}  // namespace

std::vector<ConfigEntry> read_config_file(const std::string& path) {
  std::ifstream file(path);
  if (!file || std::filesystem::is_directory(path)) {
    throw Error(Error::Kind::usage, "cannot read the config file " + path + ". Check the path.");
  }
  const std::string text(std::istreambuf_iterator<char>(file), {});
  std::vector<ConfigEntry> entries;
  std::string problem = path + ": write format_version as a plain number, in the first line.";
  try {
    if (const toml::table document = toml::parse(text); is_strict(document)) {
      add_entries(document, path, {}, entries);
      take_version(entries, path);
      return entries;
    }
  } catch (const toml::parse_error& error) {
    problem = fmt::format("{}: this is not TOML. {}. Correct it; text needs quotes.",
                          place_of(path, error.source()), error.description());
  }
  // A file of format 1 need not be TOML, so a syntax error counts only if the file claims more.
  entries = read_format_1(text, path);
  if (take_version(entries, path) > 1) throw Error(Error::Kind::usage, problem);
  return entries;
}

}  // namespace emmsp::app
