#include "config/format_1.hpp"

#include <CLI/CLI.hpp>
#include <sstream>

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
std::string plain_lines(const std::string& content) {
  std::istringstream file(content);
  std::string text;
  for (std::string whole; std::getline(file, whole);) {
    std::string_view line = trim(without_comment(whole));
    take_prefix(line, "\ufeff");
    text += line;
    if (!text.ends_with('[')) text += '\n';
  }
  return text;
}

}  // namespace

std::vector<ConfigEntry> read_format_1(const std::string& text, const std::string& path) {
  std::istringstream lines(plain_lines(text));
  std::vector<ConfigEntry> entries;
  for (const CLI::ConfigItem& item : CLI::ConfigTOML().comment('\0')->from_config(lines)) {
    const bool marks_a_table = item.name == "++" || item.name == "--";
    if (!marks_a_table) entries.push_back({path, item.parents, item.name, item.inputs});
  }
  return entries;
}

}  // namespace emmsp::app
