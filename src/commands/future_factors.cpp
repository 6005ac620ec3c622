#include "commands/future_factors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "emmsp/error.hpp"
#include "grid/sentinel.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"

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
                 Message("its id {} is none of {} in {}; name the columns alike", cite(name),
                         io::list_of(data.id_columns), data.name));
    }
    key.push_back(data.id_cells[i][part]);
  }
  const auto found = future.groups.find(key);
  return found == future.groups.end() ? nullptr : &found->second;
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
           std::ranges::any_of(future.columns.values, differs);
  });
  if (repeat == rows.end()) return;
  const grid::Vocabulary& words = future.vocabulary;
  words.refuse(future.columns.row_numbers[repeat[1]],
               Message("the time is that of {} too; remove one row, or tell them apart with "
                       "the input's id column",
                       words.row(future.columns.row_numbers[repeat[0]])));
}

/// NaN if no row has a value.
double mean_of(const std::vector<double>& column, RowIndices rows) {
  double mean = std::numeric_limits<double>::quiet_NaN();
  int count = 0;
  for (const std::size_t row : rows) {
    if (std::isnan(column[row])) continue;
    ++count;
    mean = count == 1 ? column[row] : mean + (column[row] / count - mean / count);
  }
  return mean;
}

/// Such as "2024-03-01, 2024-03-05 to 2024-03-07"; empty if the horizon has no gap.
std::string missing_times(const grid::TimedSeries& series, const std::vector<double>& factor) {
  const calendar::Timeline& timeline = series.timeline;
  const auto lacks = [&](std::int64_t t) {
    return std::isnan(factor[t]) && !timeline.is_skipped(t);
  };
  const auto text = [&](std::int64_t t) { return timeline.format(timeline.step_of_point(t)); };
  std::vector<std::string> runs;
  for (std::int64_t t = std::ssize(series.values); t < std::ssize(factor); ++t) {
    if (!lacks(t)) continue;
    const std::int64_t first = t;
    while (t + 1 < std::ssize(factor) && lacks(t + 1)) ++t;
    runs.push_back((timeline.has_stamps() ? "" : "point ") + text(first) +
                   (t == first ? "" : " to " + text(t)));
  }
  return io::list_of(runs);
}

}  // namespace

std::vector<std::vector<double>> factors_with_future(const io::Data& data, std::size_t i,
                                                     const io::Future& file, int horizon,
                                                     bool keeps_sentinels) {
  const io::Future& future = file.timed_by(data.time_column);
  const grid::TimedSeries& series = data.series[i];
  const io::Future::SeriesRows* group = group_for(data, i, future);
  if (group && !group->fault.empty()) throw MessageError(Error::Kind::data, group->fault);
  const RowMatcher matcher(series, future, group ? RowIndices(group->rows) : RowIndices{});
  std::vector<RowIndices> rows(horizon);
  for (int h = 0; h < horizon; ++h) {
    rows[h] = matcher.rows_of(h);
    refuse_repeated_times(future, series.timeline.time_zone(), rows[h]);
  }

  const std::vector<std::string> names = column_names(future);
  const bool by_position = !future.has_header && names.size() == data.factors.size();
  std::vector<std::vector<double>> factors;
  for (std::size_t f = 0; f < data.factors.size(); ++f) {
    const std::string& name = data.factor_names[f];
    const int column = by_position ? static_cast<int>(f) : io::find_name(names, name);
    if (group && column >= 0 && group->column_faults.contains(column))
      throw MessageError(Error::Kind::data, group->column_faults.at(column));
    std::vector<double>& factor = factors.emplace_back(series.values.size() + horizon,
                                                       std::numeric_limits<double>::quiet_NaN());
    const std::span<const double> own = data.factor(i, f);
    std::copy_n(own.begin(), std::min(own.size(), factor.size()), factor.begin());
    for (int h = 0; h < horizon && column >= 0; ++h) {
      const double value = mean_of(future.columns.values[column].rows, rows[h]);
      if (!std::isnan(value)) factor[series.values.size() + h] = value;
    }

    // Only the past shows that a coming -999 lies far from the real values.
    const grid::GridOptions options{.keeps_sentinels = keeps_sentinels};
    std::vector<double> checked = factor;
    grid::Sentinels(options, false).remove_from(checked);
    std::copy(checked.end() - horizon, checked.end(), factor.end() - horizon);

    const std::string missing = missing_times(series, factor);
    if (missing.empty()) continue;
    if (column < 0) {
      io::refuse(future.name, 0,
                 Message("there is no column {} for that factor's coming values; besides the "
                         "time and the id, the columns are {}",
                         Message::subject(cite(name)), io::list_of(names)));
    }
    io::refuse(future.name, 0,
               group ? Message("{} has no value for {}; add the rows, or shorten {--horizon}",
                               Message::subject(cite(name)), missing)
                     : Message("no row has this series' id; add those for {}", missing));
  }
  return factors;
}

}  // namespace emmsp::commands
