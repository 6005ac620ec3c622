// The reading position that the date and clock parsers share.
#pragma once

#include <initializer_list>
#include <string_view>

#include "core/words.hpp"

namespace emmsp::calendar {

struct Digits {
  int value = 0;
  int count = 0;
};

struct Cursor {
  std::string_view rest;

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < rest.size() ? rest[ahead] : '\0';
  }

  bool take(char c) {
    if (peek() != c) return false;
    rest.remove_prefix(1);
    return true;
  }

  bool take_any(std::initializer_list<std::string_view> texts) {
    for (const std::string_view text : texts) {
      if (take_prefix(rest, text)) return true;
    }
    return false;
  }

  bool take_spaces() {
    const std::size_t before = rest.size();
    while (take_space(rest)) {
    }
    return rest.size() < before;
  }

  /// Takes up to `most` digits, which is at most 9.
  Digits take_digits(int most) {
    Digits digits;
    for (; digits.count < most && is_digit(peek(digits.count)); ++digits.count) {
      digits.value = 10 * digits.value + (rest[digits.count] - '0');
    }
    rest.remove_prefix(digits.count);
    return digits;
  }

  /// Takes letters of the Latin and Cyrillic scripts.
  std::string_view take_word() {
    std::size_t size = 0;
    while (size < rest.size()) {
      const auto byte = static_cast<unsigned char>(rest[size]);
      if (!is_letter(rest[size]) && (byte < 0xc3 || byte > 0xd1 || size + 1 == rest.size())) break;
      size += is_ascii(rest[size]) ? 1 : 2;
    }
    const std::string_view word = rest.substr(0, size);
    rest.remove_prefix(size);
    return word;
  }

  /// Takes what joins the two ends of a range.
  bool take_range_mark() {
    take_spaces();
    const bool found = take_any({"-", "\u2013", "\u2014", "/", "~", "to ", "bis "});
    take_spaces();
    return found;
  }
};

}  // namespace emmsp::calendar
