// Whole numbers in flags, variables, file names and journals.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "core/setting.hpp"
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
  const std::string_view text = environment(name);
  return starts_with_digit(text) ? number_from<int>(text) : std::nullopt;
}

}  // namespace emmsp::batch
