#include "report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <nlohmann/json.hpp>
#include "core/words.hpp"

namespace emmsp::report {
namespace {

bool is_plain_ascii(char c) { return c >= ' ' && c <= '~'; }

bool starts_character(char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; }

bool is_formula(std::string_view text) {
  if (text.empty()) return false;
  if (text[0] == '\t' || text[0] == '\r') return true;
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size() - 1));
  if (text[0] == '=' || text[0] == '@') return true;
  if (text[0] != '+' && text[0] != '-') return false;
  // A signed number runs nothing, and must still join with the same id in the input.
  return text.find_first_not_of("0123456789.", 1) != std::string_view::npos;
}

}  // namespace

void append_csv_text(std::string_view text, std::string& out) {
  // Spreadsheets in some locales also split at semicolons and tabs.
  const bool quoted = std::any_of(text.begin(), text.end(), [](char c) {
    return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
  });
  if (quoted) out += '"';
  if (is_formula(text)) out += '\'';
  if (!quoted) {
    out += text;
    return;
  }
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

void append_json_text(std::string_view text, std::string& out) {
  const auto needs_no_escape = [](char c) { return is_plain_ascii(c) && c != '"' && c != '\\'; };
  if (std::all_of(text.begin(), text.end(), needs_no_escape)) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

std::string escape_html(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == '&' || c == '<' || c == '>' || c == '"' || c == '\'') {
      out += fmt::format("&#{};", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out;
}

std::string name_html(std::string_view name) { return escape_html(shorten(name, 120)); }

std::string printable(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte == 0xC2 && next >= 0x80 && next < 0xA0) {  // U+0080 to U+009F are controls too.
      out += fmt::format("\\x{:02x}", next);
      ++i;
    } else if (byte < 0x20 || byte == 0x7F) {
      out += fmt::format("\\x{:02x}", byte);
    } else {
      out += text[i];
    }
  }
  return out;
}

int display_width(std::string_view text) {
  // The program's own locale stays "C", so borrow a UTF-8 one for the widths.
  const locale_t utf8 = unicode_locale();
  if (utf8 == nullptr || std::all_of(text.begin(), text.end(), is_plain_ascii)) {
    return static_cast<int>(std::count_if(text.begin(), text.end(), starts_character));
  }
  const auto previous = ::uselocale(utf8);
  int width = 0;
  while (!text.empty()) {
    wchar_t character = L'?';
    std::mbstate_t state{};
    const std::size_t used = std::mbrtowc(&character, text.data(), text.size(), &state);
    width += std::max(::wcwidth(character), 0);
    text.remove_prefix(used == 0 || used > text.size() ? 1 : used);
  }
  ::uselocale(previous);
  return width;
}

std::string shorten(std::string_view text, int characters) {
  std::size_t cut = 0;
  int count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!starts_character(text[i])) continue;
    if (++count == characters) cut = i;
    if (count > characters) return std::string(text.substr(0, cut)) + "…";
  }
  return std::string(text);
}

}  // namespace emmsp::report
