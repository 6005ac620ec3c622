#include "io/detect/settings.hpp"

#include <algorithm>
#include <utility>

#include "core/words.hpp"
#include "io/base/factor_roles.hpp"
#include "io/base/limits.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/text/number.hpp"
#include "io/text/records.hpp"

namespace emmsp::io {
namespace {

[[noreturn]] void bad_flag(std::string_view flag, std::string_view given,
                           std::string_view choices) {
  throw MessageError(Error::Kind::usage,
                     Message("{} takes {}, not {}", Message::option(flag), choices, cite(given)));
}

char parse_separator(const std::string& text) {
  const std::string word = lowercase(text);
  if (is_one_of(word, "tab \\t")) return '\t';
  if (is_one_of(word, "space spaces whitespace")) return ' ';
  if (word == "comma") return ',';
  if (word == "semicolon") return ';';
  if (word == "pipe") return '|';
  if (word == "none") return no_separator;
  if (text.size() != 1 || !is_ascii(text[0]) || is_digit(text[0]) || text == "\"" || text == "\r") {
    bad_flag("sep", text, "one character, tab, space or none");
  }
  return text[0];
}

char parse_decimal(const std::string& text) {
  if (is_one_of(text, ". point dot")) return '.';
  if (is_one_of(text, ", comma")) return ',';
  bad_flag("decimal", text, "a point or a comma");
}

calendar::DateOrder parse_date_order(const std::string& text) {
  const std::string word = lowercase(text);
  if (word == "dmy") return calendar::DateOrder::dmy;
  if (word == "mdy") return calendar::DateOrder::mdy;
  if (word == "ymd") return calendar::DateOrder::ymd;
  bad_flag("date-order", text, "dmy, mdy or ymd");
}

}  // namespace

ReadSettings::ReadSettings(const ReadOptions& given, ReadResources given_effort)
    : options(given),
      resources(std::move(given_effort)),
      series_in_rows(given.layout == "rows"),
      aggregate(grid::parse_aggregate(given.agg)),
      fill(grid::parse_fill(given.fill)) {
  if (!given.layout.empty() && !is_one_of(given.layout, "rows columns months days"))
    bad_flag("layout", given.layout, "rows, columns, months or days");
  if (!given.agg.empty() && !aggregate)
    bad_flag("agg", given.agg, "mean, sum, count, min, max or last");
  if (!given.fill.empty() && !fill) bad_flag("fill", given.fill, "past or zero");
  if (!given.closed.empty() && !is_one_of(given.closed, "auto none"))
    bad_flag("closed", given.closed, "auto or none");
  const bool has_factors = !given.exog.empty() || !given.past_exog.empty() ||
                           !given.categorical.empty() || !parse_fills(given.exog_fill).empty();
  if (is_one_of(given.layout, "months days") && (!given.values.empty() || has_factors)) {
    throw MessageError(Error::Kind::usage,
                       Message("{} takes the values from the {}; leave out {--value} and {--exog}",
                               Message::option("layout", given.layout),
                               given.layout == "days" ? "times of day" : "months"));
  }
  if (series_in_rows && !(given.values.empty() && !has_factors && given.time.empty())) {
    throw MessageError(Error::Kind::usage,
                       "{--layout rows} has no columns to choose but its ids; leave out {--value}, "
                       "{--time} and {--exog}");
  }
  if (std::ssize(given.exog) > limits::factors) {
    throw MessageError(Error::Kind::usage,
                       Message("{--exog} takes at most {} columns", limits::factors));
  }
  if (!given.sep.empty()) separator = parse_separator(given.sep);
  if (!given.decimal.empty()) decimal = parse_decimal(given.decimal);
  if (!given.date_order.empty()) date_order = parse_date_order(given.date_order);
  if (!given.freq.empty()) {
    anchor = calendar::parse_anchor(given.freq);
    frequency = anchor ? anchor->step : calendar::parse_frequency(given.freq);
    if (!frequency)
      bad_flag("freq", given.freq,
               "a step such as 30s, 15min, h, D, B, W, SM, 445, M, Q, Y or none");
  }
  if (!given.tz.empty()) {
    epochs_have_offset = true;
    time_zone = calendar::TimeZone::named(given.tz);
    if (!time_zone)
      bad_flag("tz", given.tz, "a zone of the system's tzdata, such as Europe/Berlin");
  }
  for (const std::string& token : given.na) {
    if (const auto number = parse_any_number(trim(token))) missing_numbers.push_back(*number);
  }
}

bool ReadSettings::names_factor(std::string_view label) const {
  if (side == SideFile::budget) return is_one_of(plain_name(label), "budget target plan");
  const auto lists_it = [&](const std::string& list) {
    return std::ranges::count(find_names({std::string(label)}, list), 0) > 0;
  };
  return side == SideFile::factors && std::ranges::any_of(options.exog, lists_it);
}

bool ReadSettings::means_missing(std::string_view cell) const {
  return is_missing(cell) ||
         std::any_of(options.na.begin(), options.na.end(),
                     [&](const std::string& token) { return trim(token) == trim(cell); });
}

}  // namespace emmsp::io
