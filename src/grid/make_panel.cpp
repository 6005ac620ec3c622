// Does for columns in memory what the reader does for a file as it parses the rows.
#include "grid/make_panel.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "calendar/infer.hpp"
#include "core/limits.hpp"
#include "core/wording.hpp"
#include "emmsp/error.hpp"
#include "grid/assemble.hpp"
#include "grid/lookalikes.hpp"
#include "grid/row_merger.hpp"

namespace emmsp::grid {
namespace {

using calendar::Stamp;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

void require(bool condition, const Message& problem) {
  if (!condition) throw MessageError(Error::Kind::usage, problem);
}

/// Gives the number of rows.
std::size_t check_shape(Columns& columns, const GridOptions& options) {
  require(!options.aggregate || !columns.times.empty(), "{--agg} needs times");
  if (columns.values.empty() && options.aggregate == Aggregate::count)
    columns.values.push_back({"count", std::vector<double>(columns.times.size(), 1)});
  require(!columns.values.empty(), "there is no column of values");
  require(std::ssize(columns.factors) <= limits::factors,
          Message("there are more factors than the limit of {}", limits::factors));
  const std::size_t rows = columns.values[0].rows.size();
  if (rows == 0) options.vocabulary.refuse(0, "there are no rows of data");
  require(rows <= std::numeric_limits<std::uint32_t>::max(), "there are too many rows to number");
  for (const auto* list : {&columns.values, &columns.factors}) {
    for (const NumberColumn& column : *list) {
      require(column.rows.size() == rows,
              Message("column {} has {}, but column {} has {}", cite(column.name),
                      count_of(column.rows.size(), "row"), cite(columns.values[0].name), rows));
    }
  }
  columns.for_each_column([&](const auto& column) {
    require(column.size() == rows, "the ids, times and values must have the same number of rows");
  });
  require(columns.id_of_row.empty() == columns.ids.parts.empty(),
          "the list of ids and the rows' indices into it must be given together");
  for (const std::vector<std::string>& part : columns.ids.parts)
    require(part.size() == columns.ids.size(), "every id must have the same number of parts");
  require(columns.zones.empty() || columns.has_stamps(), "offsets from UTC need timestamps");
  const calendar::Frequency step = options.frequency.value_or(calendar::Frequency{});

  require(step.count > 0 && step.count < calendar::end_of_calendar, "{--freq} is out of range");
  require(columns.has_stamps() || step == calendar::Frequency{}, "{--freq} needs timestamps");
  return rows;
}

void check_times(const Columns& columns, const Vocabulary& vocabulary) {
  constexpr Stamp largest_number = 1'000'000'000'000'000;
  const Stamp low = columns.times_are_numbers ? -largest_number : calendar::start_of_calendar;
  const Stamp end = columns.times_are_numbers ? largest_number : calendar::end_of_calendar;
  for (std::size_t row = 0; row < columns.times.size(); ++row) {
    if (columns.times[row] >= low && columns.times[row] < end) continue;
    vocabulary.refuse(columns.row_numbers[row],
                      Message("the time is missing or {}; correct or remove the row",
                              columns.times_are_numbers ? "has more than 15 digits"
                                                        : "outside the years 1 to 9999"));
  }
}

std::size_t id_at(const Columns& columns, std::size_t row) {
  return columns.id_of_row.empty() ? 0 : columns.id_of_row[row];
}

std::vector<std::size_t> count_rows_of_ids(const Columns& columns, const Vocabulary& vocabulary) {
  std::vector<std::size_t> counts(columns.ids.size());
  for (std::size_t row = 0; row < columns.row_numbers.size(); ++row) {
    const std::size_t id = id_at(columns, row), number = columns.row_numbers[row];
    if (id >= counts.size())
      vocabulary.refuse(number, "the id is missing; fill it in on every row");
    if (++counts[id] > limits::points) refuse_long_series(vocabulary, number);
  }
  return counts;
}

std::vector<bool> find_rows_past(const Cutoff& cutoff, const Columns& columns) {
  std::vector<bool> is_past(columns.row_numbers.size());
  std::vector<Stamp> rows_seen(columns.ids.size());
  for (std::size_t row = 0; row < is_past.size(); ++row) {
    is_past[row] = cutoff.excludes(
        columns.times.empty() ? ++rows_seen[id_at(columns, row)] : columns.times[row],
        columns.zones.empty() ? calendar::Zone{} : columns.zones[row]);
  }
  return is_past;
}

/// Looks at about as many rows as the reader samples from a file.
std::optional<calendar::TimeGrid> usual_grid(const Columns& columns,
                                             const std::vector<bool>& is_past) {
  constexpr std::size_t sampled_rows = 2000;
  std::vector<Stamp> stamps;
  for (std::size_t row = 0; row < std::min(sampled_rows, columns.times.size()); ++row) {
    if (is_past.empty() || !is_past[row]) stamps.push_back(columns.times[row]);
  }
  return calendar::common_grid(std::move(stamps));
}

std::optional<Coverage> survey_rows(const Columns& columns, const GridOptions& options) {
  CoverageSurvey survey(options, columns.has_stamps());
  for (std::size_t row = 0; row < columns.times.size() && survey.is_needed(); ++row) {
    const auto is_real = [&](const NumberColumn& column) { return !std::isnan(column.rows[row]); };
    survey.add(id_at(columns, row), columns.times[row],
               columns.zones.empty() ? calendar::Zone{} : columns.zones[row],
               columns.row_numbers[row],
               std::any_of(columns.values.begin(), columns.values.end(), is_real));
  }
  return survey.finish();
}

/// Rows past the cutoff lose their values. They are kept only if they give the factors' future.
void cut_off(const std::vector<bool>& is_past, Columns& columns) {
  if (columns.factors.empty()) {
    columns.for_each_column([&](auto& column) {
      std::size_t kept = 0;
      for (std::size_t row = 0; row < column.size(); ++row) {
        if (!is_past[row]) column[kept++] = column[row];
      }
      column.resize(kept);
    });
    return;
  }
  for (NumberColumn& column : columns.values) {
    for (std::size_t row = 0; row < is_past.size(); ++row) {
      if (is_past[row]) column.rows[row] = missing;
    }
  }
}

}  // namespace

TimedPanel make_panel(Columns columns, GridOptions options, const Threads& threads) {
  const std::size_t rows = check_shape(columns, options);
  if (columns.row_numbers.empty()) {
    columns.row_numbers.resize(rows);
    std::iota(columns.row_numbers.begin(), columns.row_numbers.end(), 1);
  }
  check_times(columns, options.vocabulary);
  for (std::size_t row = 0; options.time_zone && row < columns.zones.size(); ++row)
    options.time_zone->convert(columns.times[row], columns.zones[row]);
  const auto warning =
      lookalike_warning(columns.ids, count_rows_of_ids(columns, options.vocabulary));
  for (auto* list : {&columns.values, &columns.factors}) {
    for (NumberColumn& column : *list) {
      std::replace_if(
          column.rows.begin(), column.rows.end(), [](double value) { return std::isinf(value); },
          missing);
    }
  }
  const std::vector<bool> is_past =
      options.cutoff ? find_rows_past(*options.cutoff, columns) : std::vector<bool>();
  if (columns.has_stamps() && !options.usual_grid)
    options.usual_grid = usual_grid(columns, is_past);
  const std::optional<Coverage> coverage = survey_rows(columns, options);
  if (options.cutoff) cut_off(is_past, columns);
  std::vector<Message> notes =
      RowMerger(columns, options).finish(coverage && coverage->are_records);
  if (warning) notes.push_back(*warning);

  TimedPanel panel = assemble(std::move(columns), options, coverage, threads);
  panel.notes.insert(panel.notes.begin(), notes.begin(), notes.end());
  return panel;
}

}  // namespace emmsp::grid
