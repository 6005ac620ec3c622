#include "io/text/encodings.hpp"

#include <uchardet.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <type_traits>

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

}  // namespace

std::string detect_encoding(std::string_view bytes) {
  const std::unique_ptr<std::remove_pointer_t<uchardet_t>, void (*)(uchardet_t)> detector(
      uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  return renamed(windows_code_pages, lowercase(name), name);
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
