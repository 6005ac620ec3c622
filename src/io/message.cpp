#include "io/message.hpp"

#include <fmt/core.h>

namespace emmsp::io {

std::string locate(std::string_view file, std::size_t line, std::string_view text) {
  if (line == 0) return fmt::format("{}: {}", file, text);
  return fmt::format("{}: line {}: {}", file, line, text);
}

void refuse(std::string_view file, std::size_t line, std::string_view text) {
  throw Error(Error::Kind::data, locate(file, line, text));
}

grid::Vocabulary file_vocabulary(const std::string& file) {
  const auto as_flag = [](std::string_view name, std::string_view value) {
    // The values of --na are often negative, and would look like flags after a space.
    return fmt::format("--{}{}{}", name, value.empty() ? "" : name == "na" ? "=" : " ", value);
  };
  return {.source = file, .table_noun = "file", .row_noun = "line", .spell = as_flag};
}

std::string list_of(const std::vector<std::string>& items) {
  const std::size_t shown = items.size() <= 20 ? items.size() : 12;
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) text += (i == 0 ? "" : ", ") + items[i];
  if (shown < items.size()) text += fmt::format(" and {} more", items.size() - shown);
  return text;
}

}  // namespace emmsp::io
