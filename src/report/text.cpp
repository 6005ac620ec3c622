#include "report/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace emmsp::report {
namespace {

bool is_plain_ascii(char c) { return c >= ' ' && c <= '~'; }

bool starts_character(char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; }

// With its length in bytes. A byte that is not UTF-8 gives a negative character.
std::pair<utf8proc_int32_t, std::size_t> first_character(std::string_view text) {
  utf8proc_int32_t character = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      std::ssize(text), &character);
  if (bytes <= 0) return {-1, 1};
  return {character, bytes};
}

// Format characters are invisible, and some reorder the text after them. The two joiners are
// spared, since Persian, Indic scripts and emoji are spelled with them.
bool is_control(utf8proc_int32_t character) {
  const utf8proc_category_t category = utf8proc_category(character);
  if (category == UTF8PROC_CATEGORY_CF) return character != 0x200C && character != 0x200D;
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

// utf8proc differs from terminals on two kinds of character that names really have.
int columns_of(utf8proc_int32_t character) {
  const utf8proc_property_t& property = *utf8proc_get_property(character);
  // A Korean syllable's vowel and final consonant, if stored apart, share its first letter's cell.
  if (property.boundclass == UTF8PROC_BOUNDCLASS_V || property.boundclass == UTF8PROC_BOUNDCLASS_T)
    return 0;
  // Many vowel signs of Indic scripts are combining marks that take a cell.
  return std::max<int>(property.charwidth, property.category == UTF8PROC_CATEGORY_MC ? 1 : 0);
}

}  // namespace

bool is_formula(std::string_view text) {
  if (text.empty()) return false;
  if (text[0] == '\t' || text[0] == '\r') return true;
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size() - 1));
  if (text[0] == '=' || text[0] == '@') return true;
  if (text[0] != '+' && text[0] != '-') return false;
  // A signed number runs nothing, and must still join with the same id in the input.
  return text.find_first_not_of("0123456789.", 1) != std::string_view::npos;
}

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
  for (const char c : printable(text)) {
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
  if (std::all_of(text.begin(), text.end(), is_plain_ascii)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const auto [character, bytes] = first_character(text);
    if (character < 0) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (!is_control(character)) {
      out += text.substr(0, bytes);
    } else if (character <= 0xFF) {
      out += fmt::format("\\x{:02x}", character);
    } else {
      out += character <= 0xFFFF ? fmt::format("\\u{:04x}", character)
                                 : fmt::format("\\U{:08x}", character);
    }
    text.remove_prefix(bytes);
  }
  return out;
}

int display_width(std::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const auto [character, bytes] = first_character(text);
    // A terminal shows one replacement mark for a byte that is not UTF-8.
    width += character >= 0 ? columns_of(character) : 1;
    text.remove_prefix(bytes);
  }
  return width;
}

std::string_view take_line(std::string_view& text, int width) {
  std::size_t end = 0;
  for (int used = 0; end < text.size();) {
    const std::size_t bytes = first_character(text.substr(end)).second;
    used += display_width(text.substr(end, bytes));
    if (used > width && end > 0) break;
    end += bytes;
  }
  if (end < text.size()) {
    const std::size_t space = text.rfind(' ', end);
    const std::size_t hyphen = text.rfind('-', end - 1);
    if (space != std::string_view::npos && space > 0) {
      end = space;
    } else if (hyphen != std::string_view::npos) {
      end = hyphen + 1;
    }
  }
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(end + (text.substr(end).starts_with(' ') ? 1 : 0));
  return line;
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
