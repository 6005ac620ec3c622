#include "io/text/encodings.hpp"

#include <uchardet.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <span>
#include <type_traits>
#include <utility>

#include "core/words.hpp"

namespace emmsp::io {
namespace {

struct Renaming {
  const char* name;
  std::string_view stands_for;
};

/// Spreadsheets save Windows' code pages. A table has too few words for uchardet to tell those from
/// the other encodings of their script, so its answers are taken as these.
constexpr std::array<Renaming, 6> windows_code_pages{{
    {"Windows-1250", "windows-1250 iso-8859-2 iso-8859-16"},
    {"Windows-1251", "windows-1251 mac-cyrillic euc-tw iso-8859-6"},
    {"Windows-1252",
     "windows-1252 iso-8859-1 iso-8859-3 iso-8859-4 iso-8859-10 iso-8859-13 "
     "iso-8859-15 ibm852 mac-centraleurope viscii"},
    {"Windows-1253", "iso-8859-7"},
    {"Windows-1254", "iso-8859-9"},
    {"CP932", "shift_jis"},
}};

/// Python's names that differ from iconv's by more than underscores.
constexpr std::array<Renaming, 12> python_names{{
    {"UTF-8", "utf-8 utf8 utf-8-sig u8 cp65001"},
    {"UTF-16LE", "utf-16-le"},
    {"UTF-16BE", "utf-16-be"},
    {"UTF-32LE", "utf-32-le"},
    {"UTF-32BE", "utf-32-be"},
    {"ISO-8859-1", "latin 8859"},
    {"MACINTOSH", "mac-roman macroman"},
    {"MAC-CENTRALEUROPE", "mac-latin2 maclatin2"},
    {"CP932", "ms932 mskanji ms-kanji"},
    {"CP949", "ms949"},
    {"ISO-2022-JP", "iso2022-jp"},
    {"ISO-2022-KR", "iso2022-kr"},
}};

std::string renamed(std::span<const Renaming> table, std::string_view key, std::string otherwise) {
  const auto found = std::ranges::find_if(
      table, [&](const Renaming& one) { return is_one_of(key, one.stands_for); });
  return found == table.end() ? std::move(otherwise) : found->name;
}

/// Whether a word, read as Windows-1252, is spelled as no Western word is.
bool is_garbled(std::string_view word) {
  // Windows-1252 leaves these bytes unused.
  if (word.find_first_of("\x81\x8d\x8f\x90\x9d") != std::string_view::npos) return true;
  // In a shorter word a sign may be part of a unit, and ¿ opens a Spanish question.
  take_prefix(word, "\xbf");
  if (word.size() < 4) return false;
  const auto signs = word.find_first_of("\x83\x9f\xa3\xa5\xaf\xb3\xb9\xba\xbc\xbe\xbf");
  if (signs < word.size() - 1) return true;  // As in £ódŸ and Wroc³aw.
  // No letter on the left comes before one on the right, as in Èeské, Gdañsk, Pøíbram, Œwidnica,
  // Ýzmir and Taþkent.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> unseen{{
      {"\xc8\xe8", "aeiou\xed"},
      {"\xf1", "cks"},
      {"\xf8", "\xe1\xed"},
      {"\x8c\x9c", "cmw"},
      {"\xdd\xfd", "z\xf0"},
      {"\xde\xfe", "klmt"},
  }};
  return std::adjacent_find(word.begin(), word.end(), [&](char letter, char next) {
           return std::ranges::any_of(unseen, [&](const auto& pair) {
             return pair.first.find(letter) != std::string_view::npos &&
                    pair.second.find(next) != std::string_view::npos;
           });
         }) != word.end();
}

/// Whether text has too few words outside ASCII to trust uchardet, and they all read well
/// as Windows-1252. A table repeats its names, which makes uchardet surer than it should be.
bool may_be_western(std::string_view bytes, const std::string& guess) {
  constexpr std::size_t few = 30;
  std::set<std::string_view> words;
  for (std::size_t start = 0, end = 0; start < bytes.size(); start = ++end) {
    while (end < bytes.size() && (is_letter(bytes[end]) || !is_ascii(bytes[end]))) ++end;
    const std::string_view word = bytes.substr(start, end - start);
    if (!std::ranges::all_of(word, is_ascii)) words.insert(word);
  }
  if (words.size() > few || std::ranges::any_of(words, is_garbled)) return false;
  // Škoda is valid Shift-JIS too, but a Japanese word has more than one byte outside ASCII.
  const auto has_one_accent = [](std::string_view word) {
    return word.size() > 3 && std::ranges::count_if(word, is_ascii) + 1 == std::ssize(word);
  };
  return guess == "CP932"
             ? std::ranges::all_of(words, has_one_accent)
             : is_one_of(lowercase(guess), "windows-1250 windows-1254 windows-1257 windows-1258");
}

}  // namespace

std::string detect_encoding(std::string_view bytes) {
  const std::unique_ptr<std::remove_pointer_t<uchardet_t>, void (*)(uchardet_t)> detector(
      uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  std::string guess = renamed(windows_code_pages, lowercase(name), name);
  if (may_be_western(bytes, guess)) return "Windows-1252";
  return guess;
}

std::string iconv_name(const std::string& name) {
  std::string key = lowercase(name);
  std::ranges::replace(key, '_', '-');
  if (key.starts_with("latin-")) return key.erase(5, 1);
  // iconv's own names with underscores, such as ISO_8859-1 and SHIFT_JIS, also have hyphens
  // instead, but for those that end in a year.
  const bool is_pythons =
      name.find('_') != std::string::npos && name.find_first_of(":.") == std::string::npos;
  return renamed(python_names, key, is_pythons ? key : name);
}

}  // namespace emmsp::io
