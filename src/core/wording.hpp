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

inline std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] -= 'a' - 'A';
  return text;
}

/// A user's text in quotes, cut short and with ASCII's control characters spelled out.
inline std::string cite(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 72);
  // Do not cut between the bytes of one letter.
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  std::string shown = "'";
  for (const unsigned char c : text.substr(0, size)) {
    constexpr std::string_view hex = "0123456789abcdef";
    if (c < ' ' || c == 0x7f) {
      shown += {'\\', 'x', hex[c / 16], hex[c % 16]};
    } else {
      shown += static_cast<char>(c);
    }
  }
  return shown + (size < text.size() ? "...'" : "'");
}

}  // namespace emmsp
