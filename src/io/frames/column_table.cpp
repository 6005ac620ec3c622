#include "io/frames/column_table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "core/large_pages.hpp"
#include "core/pipeline.hpp"
#include "core/wording.hpp"
#include "core/words.hpp"
#include "emmsp/error.hpp"
#include "grid/make_panel.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/date_order.hpp"
#include "io/detect/short_dates.hpp"
#include "io/detect/word_survey.hpp"
#include "io/rows/time_rules.hpp"

namespace emmsp::io {
namespace {

calendar::Zone zone_of(std::int16_t minutes) {
  return minutes == no_offset ? calendar::Zone{}
                              : calendar::Zone{calendar::Zone::Notation::offset, minutes};
}

/// The grid sorts its columns in place, so it needs copies. Each is a thread's task.
grid::Columns columns_of(const ColumnTable& frame, const Threads& threads) {
  grid::Columns columns;
  columns.times_are_numbers = frame.times_are_numbers;
  const std::size_t rows = frame.values.empty() ? frame.times.size() : frame.values[0].rows.size();
  std::vector<std::function<void()>> copies{
      [&] { append(columns.times, frame.times); },
      [&] { append(columns.id_of_row, frame.id_of_row); },
      [&] {
        std::ranges::transform(frame.offsets, grow(columns.zones, frame.offsets.size()).begin(),
                               zone_of);
      },
      [&] {
        const std::span numbers = grow(columns.row_numbers, rows);
        std::iota(numbers.begin(), numbers.end(), 1);
      },
      [&] { columns.ids = frame.ids; }};
  const auto copy_each = [&](const auto& from, std::vector<grid::NumberColumn>& to) {
    to.resize(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) {
      to[i].name = from[i].name;
      to[i].words = from[i].words;
      copies.emplace_back([&from, &to, i] { append(to[i].rows, from[i].rows); });
    }
  };
  copy_each(frame.values, columns.values);
  copy_each(frame.factors, columns.factors);
  for_blocks(threads, copies.size(), rows * sizeof(double),
             [&](std::size_t begin, std::size_t end) {
               for (std::size_t i = begin; i < end; ++i) copies[i]();
             });
  return columns;
}

grid::Vocabulary vocabulary_of(const ColumnTable& frame) {
  return {
      .source = frame.name,
      .table_noun = "frame",
      .id_advice = [] { return "{--id}"; },
      // A typed row can be refused only for its time.
      .row_prefix = frame.time_column.empty() ? "" : "column " + cite(frame.time_column) + ", "};
}

grid::GridOptions grid_options(const ColumnTable& frame, const ReadOptions& options) {
  constexpr std::size_t sampled_rows = 2000;  // As many as the reader samples from a file.
  std::vector<calendar::ParsedTime> sample(
      frame.times_are_numbers ? 0 : std::min(frame.times.size(), sampled_rows));
  for (std::size_t row = 0; row < sample.size(); ++row) {
    sample[row].local = frame.times[row];
    if (!frame.offsets.empty()) sample[row].zone = zone_of(frame.offsets[row]);
  }
  ParsedFile rules;
  rules.options.vocabulary = vocabulary_of(frame);
  ReadSettings settings(options);
  if (!settings.time_zone) settings.time_zone = frame.time_zone;
  set_time_rules(sample, settings.date_order.value_or(calendar::DateOrder::ymd), settings, rules);
  return std::move(rules.options);
}

std::vector<std::string> cells_of(const grid::Ids& ids, std::size_t id) {
  std::vector<std::string> cells;
  cells.reserve(ids.parts.size());
  for (const std::vector<std::string>& part : ids.parts) cells.push_back(part[id]);
  return cells;
}

void add_uncut(const ColumnTable& frame, ReadOptions options, const Threads& threads,
               Data& data) try {
  options.cutoff.clear();
  data.uncut = std::make_shared<const Data>(read_table(frame, options, threads));
} catch (const Error& error) {
  if (error.kind() != Error::Kind::data) throw;
  data.notes.emplace_back("the report leaves out what came after the cutoff: {}",
                          message_of(error));
}

}  // namespace

Data read_table(const ColumnTable& frame, const ReadOptions& options, const Threads& threads) {
  Data data;
  static_cast<grid::TimedPanel&>(data) =
      grid::make_panel(columns_of(frame, threads), grid_options(frame, options), threads);
  data.name = frame.name;
  data.factor_roles = factor_roles(options, data.factors.size(), [&](auto, std::string_view word) {
    return find_names(data.factor_names, word);
  });
  data.id_columns = frame.id_columns;
  const std::size_t per_id = data.series.size() / frame.ids.size();
  for (std::size_t i = 0; options.keeps_id_cells && i < data.series.size(); ++i)
    data.id_cells.push_back(cells_of(frame.ids, i / per_id));
  if (options.keeps_uncut && !options.cutoff.empty()) add_uncut(frame, options, threads, data);
  return data;
}

Future future_of(const ColumnTable& frame) {
  Future future;
  future.name = frame.name;
  future.vocabulary = vocabulary_of(frame);
  future.has_header = true;
  future.id_columns = frame.id_columns;
  future.columns = columns_of(frame, {});
  group_rows(future);
  return future;
}

FactorCells read_factor_cells(const std::vector<std::string>& cells,
                              std::span<const std::size_t> counts,
                              const std::vector<std::string>& na, bool forces_words,
                              const std::string& label) {
  ReadOptions options;
  options.na = na;
  const ReadSettings settings(options);
  WordSurvey survey(settings);
  for (std::size_t i = 0; i < cells.size(); ++i) survey.add(cells[i], counts[i]);
  if (!forces_words && !survey.holds_words()) return {};
  if (survey.is_full()) throw MessageError(Error::Kind::data, WordSurvey::too_many(label));
  FactorCells read{survey.words(), {}, forces_words ? "" : survey.note(label).text()};
  for (const std::string& cell : cells)
    read.indices.push_back(read_word(cell, read.words, settings).value_or(NAN));
  return read;
}

LocalTimes parse_times(const std::vector<std::string>& cells, const std::string& date_order,
                       const std::string& name) {
  refuse_yearless_days(cells, name, 0);
  ReadOptions options;
  options.date_order = date_order;
  std::optional<calendar::DateOrder> order = ReadSettings(options).date_order;
  if (!order) {
    DateOrderVote vote;
    for (const std::string& cell : cells) vote.add(trim(cell), "", 0);
    order = vote.matters() ? vote.decide(name) : calendar::DateOrder::dmy;
  }
  LocalTimes times;
  for (const std::string& cell : cells) {
    const std::optional<calendar::ParsedTime> time = calendar::parse_time(trim(cell), *order);
    if (!time) break;
    times.add(time->local, time->zone);
  }
  return times;
}

}  // namespace emmsp::io
