// Whole numbers in flags, variables, file names and journals.
#pragma once

#include <charconv>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "core/words.hpp"

namespace emmsp::batch {

/// Removes digits and then `ending` from the front of `text`. False if either is missing.
template <class Number>
bool take_number(std::string_view& text, Number& number, std::string_view ending) {
  if (!starts_with_digit(text)) return false;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(result.ptr - text.data());
  return result.ec == std::errc() && take_prefix(text, ending);
}

inline std::optional<int> number_in_environment(const char* name) {
  const char* value = std::getenv(name);
  std::string_view text = value == nullptr ? "" : value;
  int number = 0;
  if (!take_number(text, number, "") || !text.empty()) return std::nullopt;
  return number;
}

}  // namespace emmsp::batch
