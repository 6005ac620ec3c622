#include "io/detect/factor_columns.hpp"

#include <algorithm>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/time_reader.hpp"
#include "io/detect/word_survey.hpp"
#include "io/text/records.hpp"

namespace emmsp::io {
namespace {

struct SurveyedColumn {
  int column;
  WordSurvey survey;
  bool needs_all_rows;   ///< Even if its first ones are plainly numbers.
  std::size_t line = 0;  ///< The last that was looked at.

  [[nodiscard]] bool is_settled() const {
    return survey.is_full() ||
           (!needs_all_rows && survey.has_several_numbers() && !survey.holds_words());
  }
};

/// A repeated header or a footer must not turn a flag into words.
bool is_row_of_data(const ColumnRoles& columns, Cells cells, const ReadSettings& settings) {
  if (columns.time.main >= 0) return read_time(columns.time, cells).has_value();
  if (settings.side != SideFile::none) return true;
  const std::string_view value = cell_at(cells, columns.values[0]);
  return has_digit(value) || settings.means_missing(value);
}

/// The first rows settle most columns of numbers. For the rest this makes a pass over the rows of
/// all series, so that the words are known before threads parse the file, and a batch's shards
/// agree.
void survey_columns(const Table& table, const ReadSettings& settings, const ColumnRoles& columns,
                    std::vector<SurveyedColumn>& surveyed) {
  std::vector<SurveyedColumn*> open;
  open.reserve(surveyed.size());
  std::vector<int> needed = columns.time.used();
  needed.push_back(columns.values[0]);
  for (SurveyedColumn& one : surveyed) open.push_back(&one), needed.push_back(one.column);
  if (open.empty()) return;
  for (Records records(table.dialect.only(needed), table.first_line);
       !open.empty() && records.next();) {
    for (SurveyedColumn* one : open) {
      const std::string_view cell = cell_at(records.cells(), one->column);
      if (one->survey.is_full()) continue;
      if (one->survey.is_new(cell) && !is_row_of_data(columns, records.cells(), settings)) continue;
      one->survey.add(cell);
      one->line = records.line();
    }
    if (records.line() >= table.rows.back().line)
      std::erase_if(open, [](const SurveyedColumn* one) { return one->is_settled(); });
  }
}

}  // namespace

void describe_factors(const Table& table, const ReadSettings& settings, ColumnRoles& columns) {
  std::vector<int>& factors = columns.factors;
  const auto find = [&](std::string_view flag, const std::string& word) {
    std::vector<int> found = resolve(table, flag, {word});
    for (int& column : found) {
      const auto place = std::ranges::find(factors, column);
      column = place == factors.end() ? -1 : static_cast<int>(place - factors.begin());
    }
    return found;
  };
  columns.factor_roles = factor_roles(settings.options, factors.size(), find);
  std::vector<SurveyedColumn> surveyed;
  for (std::size_t f = 0; f < factors.size(); ++f)
    surveyed.push_back({factors[f], WordSurvey(settings), columns.factor_roles[f].is_categorical});
  survey_columns(table, settings, columns, surveyed);

  columns.factor_words.resize(factors.size());
  for (std::size_t f = 0; f < factors.size(); ++f) {
    const WordSurvey& survey = surveyed[f].survey;
    const bool is_categorical = columns.factor_roles[f].is_categorical;
    if (!is_categorical && !survey.holds_words()) continue;
    const std::string label = table.label(factors[f]);
    if (survey.is_full()) refuse(table.file(), surveyed[f].line, WordSurvey::too_many(label));
    columns.factor_words[f] = survey.words();
    if (is_categorical) continue;
    if (Message note = survey.note(label); !note.empty()) columns.notes.push_back(std::move(note));
  }
}

void add_word_readings(const Table& table, const ReadSettings& settings, ColumnRoles& columns) {
  std::vector<SurveyedColumn> surveyed;
  for (const int column : columns.values) surveyed.push_back({column, WordSurvey(settings), true});
  survey_columns(table, settings, columns, surveyed);
  for (const SurveyedColumn& one : surveyed) {
    if (!one.survey.has_text() || one.survey.is_full()) continue;
    columns.factors.push_back(one.column);
    columns.factor_words.push_back(one.survey.words());
  }
}

}  // namespace emmsp::io
