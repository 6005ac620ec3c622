#include "io/text/number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <string>

#include "core/words.hpp"

namespace emmsp::io {
namespace {

constexpr std::array<std::string_view, 42> unit_signs{
    "$",   "€",   "£",   "¥",   "%",   "₽", "₹",   "₩",    "₺",   "₴",  "₪",
    "₫",   "₿", "฿",   "￥",  "¢",   "R$",  "US$", "C$",   "CA$", "A$", "AU$",
    "NZ$", "HK$", "kr.", "kr",  "zł",  "Kč",  "Ft",  "руб.", "руб", "р.", "Rs.",
    "CHF", "EUR", "USD", "GBP", "JPY", "RUB", "PLN", "°C",   "°F"};

bool take_minus(std::string_view& text) {
  return take_prefix(text, "-") || take_prefix(text, "\u2212") || take_prefix(text, "\u2013");
}

/// Removes signs, brackets, currencies and units from both ends. Gives the number of minus signs,
/// where a pair of brackets counts as one.
int strip_signs(std::string_view& text) {
  int minuses = 0;
  bool has_unit = false, has_plus = false;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    if (text.size() > 2 && text.front() == '(' && text.back() == ')') {
      text = text.substr(1, text.size() - 2);
      ++minuses;
    }
    if (take_minus(text) || take_suffix(text, "-")) ++minuses;
    has_plus = has_plus || take_prefix(text, "+");
    const bool bare = starts_with_digit(text) && is_digit(text.back());
    has_unit =
        has_unit ||
        (!bare && std::any_of(unit_signs.begin(), unit_signs.end(), [&](std::string_view sign) {
          return take_prefix(text, sign) || take_suffix(text, sign);
        }));
    take_suffix(text, "\u202f");
    text = trim(text);
  }
  return minuses;
}

std::size_t move_digits(std::string_view& text, std::string& plain) {
  std::size_t count = 0;
  for (; count < text.size() && is_digit(text[count]); ++count) plain += text[count];
  text.remove_prefix(count);
  return count;
}

/// Moves the digits before the decimal mark from `text` to `plain`, without their thousands
/// separators. False if those are in the wrong places.
bool move_whole_part(std::string_view& text, char decimal, std::string& plain) {
  const std::size_t first = move_digits(text, plain);
  const std::string_view other_mark = decimal == '.' ? "," : ".";
  std::size_t group = 0;
  while (take_prefix(text, other_mark) || take_space(text) || take_prefix(text, "'") ||
         take_prefix(text, "\u2019")) {
    if (first == 0 || first > 3 || plain[0] == '0') return false;
    group = move_digits(text, plain);
    const bool indian = group == 2 && text.starts_with(',') && decimal == '.';  // 12,34,567
    if (group != 3 && !indian) return false;
  }
  return true;
}

/// Whether a number that a double cannot hold is too small rather than too large. from_chars does
/// not say which, and strtod, which does, depends on the locale.
bool is_tiny(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  const std::string exponent(text.substr(std::min(digits.size() + 1, text.size())));
  const auto point = static_cast<long long>(std::min(digits.find('.'), digits.size()));
  const auto first_digit = static_cast<long long>(digits.find_first_of("123456789"));
  return std::strtoll(exponent.c_str(), nullptr, 10) < first_digit - point;
}

/// Reads all of `text` as C writes numbers.
std::optional<double> parse_plain(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  if (error != std::errc::result_out_of_range) return value;
  return is_tiny(text) ? 0 : std::numeric_limits<double>::infinity();
}

/// A spreadsheet's accounting format writes 0 as a dash beside the currency.
bool is_accounting_zero(std::string_view text) {
  if (text == padded_dash) return true;
  return (take_prefix(text, "-") || take_suffix(text, "-")) &&
         is_one_of(trim(text), "$ € £ ¥ ₽ ₹");
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal) {
  if (double value = 0; parse_simple_number(text, decimal, value)) return value;
  if (text.empty()) return std::nullopt;
  if (decimal == '.' && is_digit(text.back())) {
    if (const auto value = parse_plain(text)) return value;
  }
  if (text.size() > 400) return std::nullopt;
  if (!has_digit(text)) return is_accounting_zero(text) ? std::optional(0.0) : std::nullopt;
  const int minuses = strip_signs(text);
  std::string plain;
  if (minuses > 1 || !move_whole_part(text, decimal, plain)) return std::nullopt;
  if (take_prefix(text, {&decimal, 1})) {
    plain += '.';
    move_digits(text, plain);
  }
  if (take_prefix(text, "e") || take_prefix(text, "E")) {
    plain += take_minus(text) ? "e-" : take_prefix(text, "+") ? "e+" : "e";
    move_digits(text, plain);
  }
  const auto value = text.empty() ? parse_plain(plain) : std::nullopt;
  if (!value) return std::nullopt;
  return minuses == 1 ? -*value : *value;
}

std::optional<double> parse_any_number(std::string_view text) {
  const auto value = parse_number(text, '.');
  return value ? value : parse_number(text, ',');
}

bool is_missing(std::string_view text) {
  if (text.empty()) return true;
  if (text.size() > 10 || is_digit(text.back())) return false;
  return is_one_of(lowercase(text),
                   "na nan -nan null none n/a n/e n.a. <na> \\n #n/a #nv #н/д - -- --- \u2013 "
                   "\u2014 . .. ... : ? "
                   "inf +inf -inf infinity +infinity -infinity ∞ +∞ -∞");
}

std::optional<double> read_truth(std::string_view cell) {
  const std::string word = lowercase(cell);
  if (is_one_of(word, "true yes wahr vrai истина")) return 1;
  if (is_one_of(word, "false no falsch faux ложь")) return 0;
  return std::nullopt;
}

MarkEvidence mark_evidence(std::string_view text) {
  if (std::none_of(text.begin(), text.end(), [](char c) { return c == '.' || c == ','; }))
    return MarkEvidence::none;
  const auto with_point = parse_number(text, '.'), with_comma = parse_number(text, ',');
  if (with_point == with_comma) return MarkEvidence::none;
  if (with_point && with_comma) return MarkEvidence::ambiguous;
  return with_point ? MarkEvidence::point : MarkEvidence::comma;
}

}  // namespace emmsp::io
