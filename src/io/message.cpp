#include "io/message.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace emmsp::io {

std::string locate(std::string_view file, std::size_t line, std::string_view text) {
  if (line == 0) return fmt::format("{}: {}", file, text);
  return fmt::format("{}: line {}: {}", file, line, text);
}

void refuse(std::string_view file, std::size_t line, std::string_view text) {
  throw Error(Error::Kind::data, locate(file, line, text));
}

std::string cite(std::string_view cell) {
  std::size_t size = std::min<std::size_t>(cell.size(), 72);
  while (size > 0 && size < cell.size() && (cell[size] & 0xc0) == 0x80) --size;  // Inside a letter.
  std::string text(cell.substr(0, size));
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return fmt::format("'{}{}'", text, size < cell.size() ? "..." : "");
}

std::string list_of(const std::vector<std::string>& items) {
  const std::size_t shown = items.size() <= 20 ? items.size() : 12;
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) text += (i == 0 ? "" : ", ") + items[i];
  if (shown < items.size()) text += fmt::format(" and {} more", items.size() - shown);
  return text;
}

}  // namespace emmsp::io
