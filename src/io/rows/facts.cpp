#include "io/rows/facts.hpp"

#include <fmt/core.h>

#include <numeric>
#include <unordered_set>

#include "io/base/message.hpp"
#include "io/detect/time_reader.hpp"

namespace emmsp::io {
namespace {

std::string separator_name(char separator) {
  if (separator == no_separator) return "none";
  return separator == '\t' ? "tab" : separator == ' ' ? "space" : std::string(1, separator);
}

std::string list_names(const Table& table, const std::vector<int>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const int column : columns)
    names.push_back(table.names[column].empty() ? std::to_string(column + 1) : table.names[column]);
  return names.empty() ? "none" : list_of(names);
}

std::string date_coding(const Table& table, const TimeColumns& time) {
  switch (time.coding) {
    case TimeColumns::Coding::epoch:
      return fmt::format("epoch {}seconds", time.epoch_unit > 1e3  ? ""
                                            : time.epoch_unit > 1  ? "milli"
                                            : time.epoch_unit == 1 ? "micro"
                                                                   : "nano");
    case TimeColumns::Coding::serial:
      return "spreadsheet serial";
    case TimeColumns::Coding::year:
      return "a column for each part";
    case TimeColumns::Coding::week:
      return "year and ISO week";
    case TimeColumns::Coding::counter:
      return "point numbers";
    default:
      break;
  }
  const std::string_view cell = table.rows.front().cell(time.main);
  const auto first = calendar::parse_time(cell, time.order);
  if (first && first->ordered && time.order != calendar::DateOrder::ymd) {
    return time.order == calendar::DateOrder::dmy ? "day first (dmy)" : "month first (mdy)";
  }
  return cell.find_first_not_of("0123456789") >= 4 || (first && first->ordered)
             ? "year first"
             : "month or quarter by name or number";
}

}  // namespace

std::vector<std::string> distinct_names(const Table& table, const std::vector<int>& columns) {
  std::vector<std::string> names;
  std::unordered_set<std::string> seen;
  for (const int column : columns) {
    std::string name = table.names[column];
    if (name.empty()) name = columns.size() == 1 ? "y" : std::to_string(column + 1);
    while (!seen.insert(name).second) name += fmt::format(" ({})", column + 1);
    names.push_back(name);
  }
  return names;
}

Message encoding_note(const std::string& encoding) {
  return Message(
      "the text is not UTF-8 and was read as {}; if names look wrong, add {--encoding NAME}",
      encoding);
}

void describe_text(const Text& text, const Table& table, char decimal, ParsedFile& parsed) {
  if (text.is_guessed()) parsed.notes.push_back(encoding_note(text.encoding()));
  parsed.facts.push_back({"encoding", text.encoding()});
  if (text.is_packed()) parsed.facts.push_back({"compression", "gzip"});
  parsed.facts.push_back({"separator", separator_name(table.dialect.separator)});
  describe_lines(table, decimal, parsed);
}

void describe_lines(const Table& table, char decimal, ParsedFile& parsed) {
  parsed.facts.push_back({"decimal mark", std::string(1, decimal)});
  const Origin& file = table.file();
  const auto add = [&](const std::string& key, std::size_t line) {
    if (line != 0) line = file.trace(line).line;
    parsed.facts.push_back(
        {key + (file.has_lines ? " line" : " row"), line == 0 ? "none" : std::to_string(line)});
  };
  if (file.has_lines || !file.sheet.empty()) add("header", table.header_line);
  add("first data", table.first_line);
}

void describe_columns(const Table& table, const ColumnRoles& columns, ParsedFile& parsed) {
  std::vector<int> all(table.width());
  std::iota(all.begin(), all.end(), 0);
  const TimeColumns& time = columns.time;
  parsed.facts.push_back({"columns", list_names(table, all)});
  parsed.facts.push_back({"time column", list_names(table, time.used())});
  parsed.facts.push_back(
      {"value column", columns.counts_rows ? "none" : list_names(table, columns.values)});
  parsed.facts.push_back({"id column", list_names(table, columns.ids)});
  if (!columns.factors.empty())
    parsed.facts.push_back({"factor columns", list_names(table, columns.factors)});
  std::vector<int> of_words;
  for (std::size_t f = 0; f < columns.factor_words.size(); ++f) {
    if (!columns.factor_words[f].empty()) of_words.push_back(columns.factors[f]);
  }
  if (!of_words.empty()) parsed.facts.push_back({"factors of words", list_names(table, of_words)});
  parsed.facts.push_back(
      {"date format",
       time.main < 0
           ? "none"
           : fmt::format("{}{}, as in {}", date_coding(table, time),
                         time.counts_from_one ? ", the day's hours or periods counted from 1" : "",
                         time_text(time, table.rows.front().views()))});
}

}  // namespace emmsp::io
