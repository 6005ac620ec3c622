#include "io/pivots/label.hpp"

#include <fmt/core.h>

#include "calendar/names.hpp"
#include "calendar/parse_clock.hpp"
#include "calendar/parse_time.hpp"
#include "io/detect/month_table.hpp"

namespace emmsp::io {
namespace {

/// A number of one or two digits, after one of the words or, if `may_be_bare`, alone. Else 0.
int numbered(std::string_view label, std::string_view words, bool may_be_bare) {
  calendar::Cursor cursor{label};
  const std::string word = lowercase(cursor.take_word());
  if (word.empty() ? !may_be_bare : !is_one_of(word, words)) return 0;
  if (!word.empty()) cursor.take('.');
  cursor.take_spaces();
  const int number = cursor.take_digits(2).value;
  return cursor.rest.empty() ? number : 0;
}

constexpr std::string_view quarter_words = "q qtr quarter qrtl quartal trim trimestre кв";
constexpr std::string_view week_words = "w wk week kw cw";

int month_of(std::string_view label) {
  take_suffix(label, ".");
  return calendar::month_named(label);
}

/// Excel's label for a day in a pivot, such as 5-Jan. The month is 0 for any other.
calendar::Date month_and_day(std::string_view label) {
  calendar::Cursor cursor{label};
  const int day = cursor.take_digits(2).value;
  return {0, day > 0 && cursor.take_any({"-", ". ", " "}) ? month_of(cursor.rest) : 0, day};
}

}  // namespace

LabelKind kind_of_label(std::string_view label) {
  constexpr std::size_t longest_time = 60;
  if (label.empty()) return LabelKind::blank;
  if (label.size() > longest_time) return LabelKind::name;
  if (!has_digit(label)) return month_of(label) != 0 ? LabelKind::month : LabelKind::name;
  if (const int number = numbered(label, "", true); number > 0)
    return number <= 53 ? LabelKind::number : LabelKind::name;
  if (const int quarter = numbered(label, quarter_words, false); quarter > 0 && quarter <= 4)
    return LabelKind::quarter;
  if (numbered(label, week_words, false) > 0) return LabelKind::week;
  if (month_and_day(label).month != 0) return LabelKind::month_day;
  auto time = calendar::parse_time(label, calendar::DateOrder::dmy);
  if (!time) time = calendar::parse_time(label, calendar::DateOrder::mdy);
  if (time && time->precision != calendar::ParsedTime::Precision::year) return LabelKind::time;
  if (const int year = read_year(label).value_or(0); year >= 1900 && year <= 2100)
    return LabelKind::year;
  return calendar::parse_clock(label) ? LabelKind::clock : LabelKind::name;
}

TimePart part_in_name(std::string_view name) {
  name = trim(name.substr(0, name.find('(')));
  const TimePart part = part_named(name);
  return part == TimePart::none && take_suffix(name, "s") ? part_named(name) : part;
}

bool is_measure_heading(std::string_view name) {
  return is_one_of(plain_name(name), "values data measure measures factor variable werte");
}

bool is_placeholder(std::string_view label) {
  if (take_prefix(label, "<") || take_prefix(label, ">"))
    return kind_of_label(label.substr(0, label.find(' '))) == LabelKind::time;
  return label.starts_with('(') &&
         is_one_of(lowercase(label.substr(0, label.find(' '))),
                   "(blank) (empty) (leer) (vide) (vazio) (vuoto) (leeg) (пусто)");
}

bool TimeParts::add(LabelKind kind, std::string_view label) {
  const auto set = [](int& part, int value, int most) {
    return (part = value) > 0 && value <= most;
  };
  switch (kind) {
    case LabelKind::year:
      year_label = label;
      return set(year, read_year(label).value_or(0), calendar::last_year);
    case LabelKind::quarter:
      return set(quarter, numbered(label, quarter_words, true), 4);
    case LabelKind::month:
      return set(month, has_digit(label) ? numbered(label, "m month", true) : month_of(label), 12);
    case LabelKind::week:
      return set(week, numbered(label, week_words, true), 53);
    case LabelKind::day:
      return set(day, numbered(label, "", true), 31);
    case LabelKind::month_day:
      return set(month, month_and_day(label).month, 12) && set(day, month_and_day(label).day, 31);
    case LabelKind::time:
      whole = label;
      return has_digit(label);
    default:
      return true;
  }
}

std::string TimeParts::text(int first_month) const {
  if (!whole.empty()) return whole;
  if (month == 0 && week != 0) return fmt::format("{}-W{:02}", year, week);
  if (month == 0) return quarter != 0 ? fmt::format("{}Q{}", year, quarter) : std::to_string(year);
  const int first_year = year - (first_month > 1 && is_fiscal_year(year_label) ? 1 : 0);
  return fmt::format("{}-{:02}{}", first_year + (month < first_month ? 1 : 0), month,
                     day != 0 ? fmt::format("-{:02}", day) : "");
}

}  // namespace emmsp::io
