#include "io/base/message.hpp"

#include <fmt/core.h>

namespace emmsp::io {

Message locate(const std::string& file, std::size_t line, const Message& message) {
  return file_vocabulary(file).locate(line, message);
}

void refuse(const std::string& file, std::size_t line, const Message& message) {
  file_vocabulary(file).refuse(line, message);
}

grid::Vocabulary file_vocabulary(const std::string& file) {
  return {.source = file, .table_noun = "file", .row_noun = "line"};
}

std::string list_of(const std::vector<std::string>& items) {
  const std::size_t shown = items.size() <= 20 ? items.size() : 12;
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) text += (i == 0 ? "" : ", ") + items[i];
  if (shown < items.size()) text += fmt::format(" and {} more", items.size() - shown);
  return text;
}

}  // namespace emmsp::io
