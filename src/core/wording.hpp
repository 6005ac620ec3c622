// Phrases that the messages of several modules share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace emmsp {

/// "1 row", "2 rows".
inline std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

/// A user's text in quotes, cut short and without control characters.
inline std::string cite(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 72);
  // Do not cut between the bytes of one letter.
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  std::string shown(text.substr(0, size));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return '\'' + shown + (size < text.size() ? "...'" : "'");
}

}  // namespace emmsp
