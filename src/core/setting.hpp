// Reads what a user sets in a flag or a variable. Numbers in data files are io's business.
#pragma once

#include <charconv>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace emmsp {

/// Nothing unless all of `text` is a number that the type can hold. The locale plays no part.
template <class Number>
std::optional<Number> number_from(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

/// Empty if the variable is not set.
inline std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace emmsp
