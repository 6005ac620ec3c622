#include "commands/future_factors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "emmsp/error.hpp"
#include "grid/sentinel.hpp"
#include "grid/word_tally.hpp"
#include "io/base/limits.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/detect/word_survey.hpp"
#include "io/text/number.hpp"

namespace emmsp::commands {
namespace {

using calendar::Frequency;
using calendar::Stamp;
using RowIndices = std::span<const std::size_t>;

std::vector<std::string> column_names(const io::Future& future) {
  std::vector<std::string> names;
  for (const grid::NumberColumn& column : future.columns.values) names.push_back(column.name);
  return names;
}

/// The future may have only some of the id's columns, as with each shop's weather for all its
/// items. Null if it has no rows for this series.
const io::Future::SeriesRows* group_for(const io::Data& data, std::size_t i,
                                        const io::Future& future) {
  if (data.id_columns.empty()) {
    if (future.groups.size() == 1) return &future.groups.begin()->second;
    io::refuse(future.name, 0,
               Message("it has {} ids, and {} has none; keep the rows of one", future.groups.size(),
                       data.name));
  }
  for (const std::string& name : data.id_columns) {
    if (!future.has_header || io::find_name(column_names(future), name) < 0) continue;
    io::refuse(future.name, 0,
               Message("column {} was not read as the id; give {--id} by name", cite(name)));
  }
  std::vector<std::string> key;
  for (const std::string& name : future.id_columns) {
    int part = future.has_header ? io::find_name(data.id_columns, name) : -1;
    if (part < 0 && future.id_columns.size() == data.id_columns.size())
      part = static_cast<int>(key.size());
    if (part < 0) {
      io::refuse(future.name, 0,
                 Message("its id column {} is not among {} in {}; name the columns alike",
                         cite(name), io::list_of(data.id_columns), data.name));
    }
    key.push_back(data.id_cells[i][part]);
  }
  const auto found = future.groups.find(key);
  return found == future.groups.end() ? nullptr : &found->second;
}

std::size_t row_number(const grid::Columns& columns, std::size_t row) {
  return columns.row_numbers.empty() ? row + 1 : columns.row_numbers[row];
}

Stamp instant_of(const grid::Columns& columns, std::size_t row) {
  return columns.times[row] - (columns.zones.empty() ? 0 : columns.zones[row].offset());
}

/// Tells which of the future's rows belong to each coming point of one series.
class RowMatcher {
 public:
  RowMatcher(const grid::TimedSeries& series, const io::Future& future, RowIndices rows)
      : timeline_(series.timeline),
        columns_(future.columns),
        rows_(rows),
        has_weeks_(future.may_have_weeks &&
                   timeline_.frequency() == Frequency{Frequency::Unit::fixed, calendar::one_week}),
        first_(std::ssize(series.values)) {
    if (timeline_.has_stamps() != columns_.has_stamps()) {
      io::refuse(future.name, 0,
                 timeline_.has_stamps()
                     ? "no column holds timestamps, as the series' rows do; add one"
                     : "it has timestamps, and the series has none; add {--time none} to take its "
                       "rows in order");
    }
    const Frequency step = timeline_.frequency();
    if (!timeline_.has_stamps()) return;
    const bool is_daily = calendar::is_daily_or_coarser(step);
    const auto is_finer = [&](std::size_t a, std::size_t b) {
      const Stamp gap = instant_of(columns_, b) - instant_of(columns_, a);
      return gap > 0 && 4 * gap < 3 * (is_daily ? calendar::one_day : step.count);
    };
    const RowIndices sample = rows.first(std::min<std::size_t>(rows.size(), 100));
    has_finer_rows_ = std::ranges::adjacent_find(sample, is_finer) != sample.end();
    // Rows that are about a step apart go to the nearest point, as readings a second early should.
    if (!is_daily && !has_finer_rows_) lead_ = (step.count - 1) / 2;
    if (timeline_.time_zone() == nullptr || columns_.zones.empty()) return;
    // The rows are in order of their instants, and the local clock goes back once a year.
    by_local_time_.assign(rows.begin(), rows.end());
    std::ranges::stable_sort(by_local_time_, {}, [&](std::size_t row) { return time_of(row); });
    rows_ = by_local_time_;
  }

  /// Those of the coming point h, from 0.
  [[nodiscard]] RowIndices rows_of(int h) const {
    if (columns_.times.empty()) return h < std::ssize(rows_) ? rows_.subspan(h, 1) : RowIndices{};
    const auto [from, to] = span_of(first_ + h);
    const auto time = [&](std::size_t row) { return time_of(row) + lead_; };
    const auto begin = std::ranges::lower_bound(rows_, from, {}, time);
    return {begin, std::ranges::lower_bound(begin, rows_.end(), to, {}, time)};
  }

  /// Whether there is a row for the coming point h, or for a later one.
  [[nodiscard]] bool reaches(int h) const {
    if (columns_.times.empty()) return h < std::ssize(rows_);
    return !rows_.empty() && time_of(rows_.back()) + lead_ >= span_of(first_ + h).first;
  }

 private:
  /// On the series' clock.
  [[nodiscard]] Stamp time_of(std::size_t row) const {
    if (has_weeks_) {
      const calendar::Date date = calendar::date_of(columns_.times[row]);
      return calendar::week_start(date.year, date.month).value_or(columns_.times[row]);
    }
    const Stamp written = columns_.times[row];
    if (columns_.zones.empty()) return written;
    const Stamp time = timeline_.on_own_clock(written, columns_.zones[row]);
    if (time == written || !calendar::is_daily_or_coarser(timeline_.frequency())) return time;
    // Without a time zone, an offset within an hour of the series' last is its summer or winter.
    if (has_finer_rows_) {
      const bool is_same_place =
          timeline_.time_zone() == nullptr && std::abs(time - written) <= calendar::one_hour;
      return is_same_place ? written : time;
    }
    // A row at the moment of a point is that point. Any other at midnight stands for its own date.
    const Stamp hour = calendar::time_of_day(timeline_.number(first_));
    const Stamp nearest = hour + calendar::round_nearest(time - hour, calendar::one_day);
    if (std::abs(time - nearest) <= calendar::one_hour) return nearest;
    return calendar::time_of_day(written) == 0 ? written : time;
  }

  /// The times of a point's step. Days and months are whole, whichever hour or day labels them.
  [[nodiscard]] std::pair<Stamp, Stamp> span_of(std::int64_t index) const {
    const Stamp point = timeline_.number(index);
    const Frequency step = timeline_.frequency();
    if (timeline_.is_anchored()) return {point, timeline_.number(index + 1)};
    if (step.unit == Frequency::Unit::months) {
      const std::int64_t month =
          calendar::round_down(calendar::month_number(calendar::date_of(point)), step.count);
      return {calendar::day_in_month(month, {}), calendar::day_in_month(month + step.count, {})};
    }
    if (!calendar::is_daily_or_coarser(step)) return {point, point + step.count};
    const Stamp day = calendar::round_down(point, calendar::one_day);
    if (step.has_own_calendar()) return {day, day + timeline_.number(index + 1) - point};
    return {day, day + (step.unit == Frequency::Unit::fixed ? step.count : calendar::one_day)};
  }

  const calendar::Timeline& timeline_;
  const grid::Columns& columns_;
  RowIndices rows_;
  bool has_weeks_;  ///< What was read as a month is the number of a week.
  std::int64_t first_;
  std::vector<std::size_t> by_local_time_;
  bool has_finer_rows_ = false;
  Stamp lead_ = 0;
};

/// A time may repeat only when clocks go back. Otherwise the rows are those of several series.
void refuse_repeated_times(const io::Future& future, const calendar::TimeZone* time_zone,
                           RowIndices rows) {
  const auto repeat = std::ranges::adjacent_find(rows, [&](std::size_t a, std::size_t b) {
    const auto differs = [&](const grid::NumberColumn& column) {
      return std::islessgreater(column.rows[a], column.rows[b]);
    };
    const Stamp time = future.columns.times[a];
    const bool clocks_go_back =
        time_zone != nullptr ? time_zone->offsets_of(time).jump() < 0
                             : calendar::clocks_may_change(time, calendar::ClockChange::back);
    return instant_of(future.columns, a) == instant_of(future.columns, b) && !clocks_go_back &&
           (std::ranges::any_of(future.columns.values, differs) ||
            std::ranges::any_of(future.columns.factors, differs));
  });
  if (repeat == rows.end()) return;
  const grid::Vocabulary& words = future.vocabulary;
  words.refuse(future.columns.row_numbers[repeat[1]],
               Message("the time is that of {} too; remove one row, or tell them apart with "
                       "the input's id column",
                       words.row(future.columns.row_numbers[repeat[0]])));
}

/// Such as "2024-03-01, 2024-03-05 to 2024-03-07".
template <class Lacks>
std::string missing_times(const grid::TimedSeries& series, std::int64_t end,
                          const Lacks& lacks_row) {
  const calendar::Timeline& timeline = series.timeline;
  const auto lacks = [&](std::int64_t t) { return lacks_row(t) && !timeline.is_skipped(t); };
  const auto text = [&](std::int64_t t) { return timeline.format(timeline.step_of_point(t)); };
  std::vector<std::string> runs;
  for (std::int64_t t = std::ssize(series.values); t < end; ++t) {
    if (!lacks(t)) continue;
    const std::int64_t first = t;
    while (t + 1 < end && lacks(t + 1)) ++t;
    runs.push_back((timeline.has_stamps() ? "" : "point ") + text(first) +
                   (t == first ? "" : " to " + text(t)));
  }
  return io::list_of(runs);
}

}  // namespace

ComingRows::ComingRows(const io::Data& data, std::size_t i, const io::Future& file, int points,
                       bool spreads)
    : data_(data),
      series_(i),
      future_(file.timed_by(data.time_column)),
      group_(group_for(data, i, future_)) {
  if (group_ && !group_->fault.empty()) throw MessageError(Error::Kind::data, group_->fault);
  const grid::TimedSeries& series = data.series[i];
  if (spreads && future_.columns.times.empty() && (!group_ || group_->rows.size() == 1)) {
    rows_.assign(points, group_ ? Rows{group_->rows.front()} : Rows());
    return;
  }
  const RowMatcher matcher(series, future_, group_ ? RowIndices(group_->rows) : RowIndices{});
  for (int h = 0; h < points; ++h) {
    const RowIndices rows = matcher.rows_of(h);
    refuse_repeated_times(future_, series.timeline.time_zone(), rows);
    rows_.emplace_back(rows.begin(), rows.end());
  }
  reaches_end_ = has_any() && matcher.reaches(points - 1);
}

bool ComingRows::has_any() const { return !std::ranges::all_of(rows_, &Rows::empty); }

int ComingRows::column_of(std::size_t f) const {
  const std::vector<std::string> names = column_names(future_);
  if (future_.has_header) return io::find_name(names, data_.factor_names[f]);
  // Without a header, the columns are the factors that are known ahead, in order.
  const std::span roles = data_.factor_roles;
  const auto known_ahead = [](std::span<const io::FactorRole> some) {
    return std::ranges::count(some, false, &io::FactorRole::is_past);
  };
  if (known_ahead(roles) != std::ssize(names)) return io::find_name(names, data_.factor_names[f]);
  return roles[f].is_past ? -1 : static_cast<int>(known_ahead(roles.first(f)));
}

/// The mean, or NaN if no row has a value.
double ComingRows::number_at(const Rows& rows, int column) const {
  const grid::NumberColumn& numbers = future_.columns.values[column];
  const grid::NumberColumn* const text = future_.words_of(numbers);
  double mean = std::numeric_limits<double>::quiet_NaN();
  int count = 0;
  for (const std::size_t row : rows) {
    const double number = numbers.rows[row];
    if (!std::isnan(number)) {
      ++count;
      mean = count == 1 ? number : mean + (number / count - mean / count);
    } else if (text != nullptr && !std::isnan(text->rows[row])) {
      // A file's reader has refused such a cell already, but a frame's has not.
      const std::string& word = text->words[static_cast<std::size_t>(text->rows[row])];
      if (io::is_missing(word) || io::parse_any_number(word)) continue;
      io::refuse(future_.name, 0,
                 Message("column {}, {}: {} is not a number, as that factor's past values are; "
                         "correct it, or name the column in {--categorical}",
                         Message::subject(cite(numbers.name)),
                         future_.vocabulary.row(row_number(future_.columns, row)), cite(word)));
    }
  }
  return mean;
}

/// The commonest word, or NaN if no row has one.
double ComingRows::word_at(const Rows& rows, int column, OwnedFactor& factor) const {
  const grid::NumberColumn& numbers = future_.columns.values[column];
  const grid::NumberColumn* const text = future_.words_of(numbers);
  grid::WordTally tally;
  for (const std::size_t row : rows) {
    const double cell = (text != nullptr ? *text : numbers).rows[row];
    if (std::isnan(cell)) continue;
    tally.add(text != nullptr ? factor.value_of(text->words[static_cast<std::size_t>(cell)])
                              : factor.value_of(cell),
              1);
  }
  if (factor.words().size() > 2 * limits::words)
    io::refuse(future_.name, 0, io::WordSurvey::too_many(cite(numbers.name)));
  return tally.empty() ? std::numeric_limits<double>::quiet_NaN() : tally.commonest(factor.words());
}

void ComingRows::write(std::size_t f, bool keeps_sentinels, OwnedFactor& factor) const {
  const std::size_t origin = data_.series[series_].values.size();
  std::vector<double>& values = factor.values;
  values.resize(origin + rows_.size(), std::numeric_limits<double>::quiet_NaN());
  const int column = column_of(f);
  if (column < 0 || group_ == nullptr) return;
  const bool is_read_as_words =
      factor.has_words() && future_.words_of(future_.columns.values[column]) != nullptr;
  if (!is_read_as_words && group_->column_faults.contains(column))
    throw MessageError(Error::Kind::data, group_->column_faults.at(column));
  for (std::size_t h = 0; h < rows_.size(); ++h) {
    const double value =
        factor.has_words() ? word_at(rows_[h], column, factor) : number_at(rows_[h], column);
    if (!std::isnan(value)) values[origin + h] = value;
  }
  if (factor.has_words()) return;
  // Only the past shows that a coming -999 lies far from the real values.
  const grid::GridOptions options{.keeps_sentinels = keeps_sentinels};
  std::vector<double> checked = values;
  grid::Sentinels(options, false).remove_from(checked);
  std::copy(checked.end() - std::ssize(rows_), checked.end(), values.end() - std::ssize(rows_));
}

void ComingRows::require_reach(std::size_t f) const {
  const grid::TimedSeries& series = data_.series[series_];
  const bool has_column = column_of(f) >= 0;
  if (has_column && reaches_end_) return;
  const std::int64_t origin = std::ssize(series.values);
  const std::int64_t own_end = std::ssize(data_.factor(series_, f));
  const std::string missing = missing_times(
      series, origin + std::ssize(rows_),
      [&](std::int64_t t) { return t >= own_end && (!has_column || rows_[t - origin].empty()); });
  if (missing.empty()) return;
  const std::string& name = data_.factor_names[f];
  if (!has_column) {
    io::refuse(future_.name, 0,
               Message("there is no column {} for that factor's coming values; besides the "
                       "time and the id, the columns are {}",
                       Message::subject(cite(name)), io::list_of(column_names(future_))));
  }
  io::refuse(future_.name, 0,
             group_ ? Message("{} has no value for {}; add the rows, shorten {--horizon}, or say "
                              "what they stand for with {--exog-fill}",
                              Message::subject(cite(name)), missing)
                    : Message("no row has this series' id; add those for {}", missing));
}

}  // namespace emmsp::commands
