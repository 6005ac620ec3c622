#include "io/formats/cell_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "calendar/timeline.hpp"
#include "core/setting.hpp"
#include "core/words.hpp"

namespace emmsp::io {
namespace {

using Shows = CellFormat::Shows;

/// The letters of a format's first section that stand for parts of the value, in lower case.
std::string placeholders_of(std::string_view code) {
  std::string letters;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char c = code[at];
    if (c == '\\' || c == '_' || c == '*') {
      ++at;
    } else if (c == '"' || c == '[') {
      const std::size_t end = std::min(code.find(c == '"' ? '"' : ']', at + 1), code.size());
      // Brackets hold a colour, a locale or a condition, or else elapsed time such as [h].
      if (c == '[' && is_one_of(lowercase(code.substr(at + 1, end - at - 1)), "h hh m mm s ss"))
        letters += 'h';
      at = end;
    } else if (is_letter(c)) {
      letters += static_cast<char>(c | 0x20);
    }
  }
  return letters;
}

/// False if the number is no day of the calendar. A double holds a date to about a microsecond,
/// and spreadsheets count in milliseconds.
bool spell_time(double serial, Shows shows, bool counts_from_1904, std::string& cell) {
  constexpr double first_of_10000 = 2'958'466;
  constexpr int serial_of_1970 = 25'569, days_to_1904 = 1462, first_of_march_1900 = 61;
  if (!(std::abs(serial) < first_of_10000)) return false;
  calendar::Stamp stamp = std::llround(serial * 86'400'000) * calendar::one_millisecond;
  // An empty cell that a formula has copied is 0, which is no date.
  if (serial == 0 && shows == Shows::date) return false;
  if (serial >= 0 && (shows == Shows::clock ? serial < first_of_march_1900 : serial < 1)) {
    const calendar::Stamp seconds = stamp / calendar::one_second;
    cell = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (const auto rest = stamp % calendar::one_second; rest != 0)
      cell += fmt::format(".{:03}", rest / calendar::one_millisecond);
    return true;
  }
  if (shows == Shows::clock && serial < 0) return false;
  // Excel takes 1900 for a leap year. Others count back from March, to before 1900 too.
  const bool precedes_leap_day = serial >= 1 && serial < first_of_march_1900 - 1;
  const int shift = counts_from_1904 ? days_to_1904 : precedes_leap_day ? 1 : 0;
  stamp += (shift - serial_of_1970) * calendar::one_day;
  if (stamp < calendar::start_of_calendar || stamp >= calendar::end_of_calendar) return false;
  cell.clear();
  calendar::append_stamp(stamp, shows != Shows::date || calendar::time_of_day(stamp) != 0, {},
                         cell);
  return true;
}

/// Whether a writer has spelled a number as no person would, such as 2024.0 or 1.1000000000000001.
/// That matters where it is a year or an id.
bool is_unusual(std::string_view number) {
  constexpr std::size_t exact_digits = 15;
  const auto has = [&](std::string_view part) { return number.find(part) != std::string::npos; };
  return number.ends_with(".0") || has("E") ||
         (number.size() > exact_digits && has(".") && (has("00000") || has("99999")));
}

}  // namespace

CellFormat CellFormat::built_in(int number) {
  const auto is_within = [&](int first, int last) { return number >= first && number <= last; };
  if (number == 22 || number == 77) return {Shows::date_and_clock};
  if (is_within(18, 21) || is_within(45, 47) || is_within(32, 33) || is_within(75, 80))
    return {Shows::clock};
  const bool is_date =
      is_within(14, 17) || is_within(27, 36) || is_within(50, 58) || is_within(71, 81);
  return {is_date ? Shows::date : Shows::number};
}

CellFormat CellFormat::of_code(std::string_view code) {
  constexpr std::size_t longest_code = 30;
  if (code.size() <= longest_code && code.find_first_not_of('0') == std::string_view::npos)
    return {.least_digits = static_cast<std::uint8_t>(code.size())};
  const std::string letters = placeholders_of(code);
  // Any other letter belongs to a word, as in General, or in a unit that lacks its quotes.
  if (letters.find_first_not_of("ymdhsapegbt") != std::string::npos) return {};
  const auto has = [&](const char* some) {
    return letters.find_first_of(some) != std::string::npos;
  };
  if (has("hs")) return {has("yd") ? Shows::date_and_clock : Shows::clock};
  return {has("ymd") && !code.starts_with('#') && !code.starts_with('0') ? Shows::date
                                                                         : Shows::number};
}

void spell_stored_number(std::string& cell, CellFormat format, NumberSpelling spelling) {
  if (format.shows != Shows::number || is_unusual(cell)) {
    const std::optional<double> number = number_from<double>(cell);
    if (!number) return;
    if (format.shows != Shows::number &&
        spell_time(*number, format.shows, spelling.counts_from_1904, cell))
      return;
    cell = fmt::format("{}", *number);
  }
  if (!cell.empty() && cell.size() < format.least_digits && std::ranges::all_of(cell, is_digit))
    cell.insert(0, format.least_digits - cell.size(), '0');
  if (spelling.decimal != '.') std::ranges::replace(cell, '.', spelling.decimal);
}

void unescape_stored_text(std::string& text) {
  constexpr std::size_t size = 7;
  std::string plain;
  std::size_t copied = 0;
  for (std::size_t at = 0; (at = text.find("_x", at)) != std::string::npos; ++at) {
    if (at < copied || at + size > text.size() || text[at + size - 1] != '_') continue;
    std::uint16_t code = 0;
    const char* const end = &text[at + size - 1];
    if (std::from_chars(&text[at + 2], end, code, 16).ptr != end || !utf8proc_codepoint_valid(code))
      continue;
    std::array<utf8proc_uint8_t, 4> bytes{};
    plain.append(text, copied, at - copied);
    plain.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
    copied = at + size;
  }
  if (copied > 0) text = plain + text.substr(copied);
}

}  // namespace emmsp::io
