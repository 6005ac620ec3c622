// Small operations on UTF-8 text that do not depend on the user's locale.
#pragma once

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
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

/// In lower case, in any script. Bytes that are not UTF-8 stay as they are.
inline std::string lowercase(std::string_view text) {
  std::string lower;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto* const bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    const auto size = is_ascii(text[0]) ? 0 : utf8proc_iterate(bytes, std::ssize(text), &code);
    if (size > 0) {
      std::array<utf8proc_uint8_t, 4> letter{};
      const auto length = utf8proc_encode_char(utf8proc_tolower(code), letter.data());
      lower.append(letter.begin(), letter.begin() + length);
    } else {
      lower += is_letter(text[0]) ? static_cast<char>(text[0] | 0x20) : text[0];
    }
    text.remove_prefix(size > 0 ? size : 1);
  }
  return lower;
}

/// In lower case and without accents, if that leaves plain ASCII; otherwise as it is. Other scripts
/// use marks for vowels and for distinct letters, so words that differ in them are not alike.
inline std::string without_accents(std::string_view text) {
  constexpr auto how =
      static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                     UTF8PROC_STRIPMARK | UTF8PROC_LUMP);
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                 std::ssize(text), &bytes, how);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  if (size < 0 || !std::all_of(bytes, bytes + size, is_ascii)) return std::string(text);
  return {bytes, bytes + size};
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

/// A name for matching: in lower case, with one underscore between its words.
inline std::string plain_name(std::string_view name) {
  std::string plain;
  for (const std::string& word : words_of(name)) plain += (plain.empty() ? "" : "_") + word;
  return plain;
}

}  // namespace emmsp
