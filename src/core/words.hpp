// Small operations on UTF-8 text that do not depend on the user's locale.
#pragma once

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <string>
#include <string_view>
#include <vector>

namespace emmsp {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool starts_with_digit(std::string_view text) {
  return !text.empty() && is_digit(text[0]);
}

inline bool has_digit(std::string_view text) {
  return std::any_of(text.begin(), text.end(), is_digit);
}

/// Removes `prefix` from `text` if it is there.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Removes a space from the front: plain, no-break, narrow or thin.
constexpr bool take_space(std::string_view& text) {
  if (text.empty() || is_ascii(text[0])) return take_prefix(text, " ");
  return take_prefix(text, "\u00a0") || take_prefix(text, "\u202f") || take_prefix(text, "\u2009");
}

/// Without the spaces and control characters at either end.
constexpr std::string_view trim(std::string_view text) {
  const auto blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  while (!text.empty()) {
    if (blank(text.front())) {
      text.remove_prefix(1);
    } else if (blank(text.back())) {
      text.remove_suffix(1);
    } else if (!take_prefix(text, "\u00a0") && !take_suffix(text, "\u00a0")) {
      break;
    }
  }
  return text;
}

/// A locale that knows Unicode's letters, or null if the system has none.
inline locale_t unicode_locale() {
  static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return locale;
}

/// Lowers the letters of one or two bytes, which covers the Latin, Greek and Cyrillic scripts.
inline std::string lowercase(std::string_view text) {
  const locale_t unicode = unicode_locale();
  std::string lower(text);
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (is_letter(lower[i])) {
      lower[i] |= 0x20;
    } else if ((lower[i] & 0xe0) == 0xc0 && i + 1 < lower.size() && unicode != nullptr) {
      const wint_t code = towlower_l((lower[i] & 0x1f) << 6 | (lower[i + 1] & 0x3f), unicode);
      if (code < 0x80 || code >= 0x800) continue;
      lower[i] = static_cast<char>(0xc0 | code >> 6);
      lower[++i] = static_cast<char>(0x80 | (code & 0x3f));
    }
  }
  return lower;
}

/// Whether `word` is in a list of words separated by single spaces.
constexpr bool is_one_of(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != std::string_view::npos) return false;
  for (auto at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

/// The runs of letters and digits in `text`, in lower case.
inline std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  bool inside = false;
  for (const char c : lowercase(text)) {
    const bool part = is_letter(c) || is_digit(c) || !is_ascii(c);
    if (part && !inside) words.emplace_back();
    if (part) words.back() += c;
    inside = part;
  }
  return words;
}

}  // namespace emmsp
