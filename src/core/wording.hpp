// Phrases that the messages of several modules share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace emmsp {

/// "1 row", "2 rows".
inline std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace emmsp
