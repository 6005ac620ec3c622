#include "forecast/series/input.hpp"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "calendar/timeline.hpp"
#include "core/limits.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/series/option_checks.hpp"

namespace emmsp::forecasting {
namespace {

calendar::Frequency frequency_of(std::string_view text, bool has_start) {
  const auto frequency = text.empty() ? calendar::Frequency{} : calendar::parse_frequency(text);
  if (!frequency) {
    refuse(fmt::format("'{}' is not a frequency: give one such as 15min, h, D, B, W, M, Q or Y",
                       text));
  }
  if (has_start && frequency->unit == calendar::Frequency::Unit::none) {
    refuse("a start needs a frequency: give both, or neither");
  }
  return *frequency;
}

void check_time(Time start) {
  const calendar::Stamp stamp = start.time_since_epoch().count();
  if (stamp < calendar::start_of_calendar || stamp >= calendar::end_of_calendar) {
    refuse("times must lie in the years 1 to 9999");
  }
}

void check_offsets(std::string_view name, std::span<const std::size_t> offsets, std::size_t size) {
  if (!std::is_sorted(offsets.begin(), offsets.end()) ||
      (!offsets.empty() && offsets.back() > size)) {
    refuse(fmt::format("a panel's {} must ascend, and end within its {} values", name, size));
  }
}

}  // namespace

Input::Input(const Series& series)
    : values(series.values),
      periods(series.periods),
      candidate_period(series.candidate_period),
      frequency(frequency_of(series.frequency, series.start.has_value())),
      start(series.start),
      horizon(series.horizon),
      summary_step(series.summary_step),
      id(series.id),
      id_hash(XXH64(series.id.data(), series.id.size(), 0)),
      pool(series.pool.get()),
      first_step(series.first_step),
      factors_(series.factors),
      series_(&series) {
  if (start) check_time(*start);
  require_unset_or_within("the horizon", horizon, 1, limits::horizon);
  require_unset_or_within("a summary's step", summary_step, 1, limits::horizon);
}

Input::Input(const Panel& panel, std::size_t index, calendar::Frequency parsed)
    : values(panel.values.first(panel.offsets[index + 1]).subspan(panel.offsets[index])),
      periods(panel.periods),
      frequency(parsed),
      factors_(panel.factors) {
  if (!panel.starts.empty()) check_time(start.emplace(panel.starts[index]));
  if (factors_.empty()) return;
  factor_offset_ = panel.factor_offsets[index];
  factor_size_ = panel.factor_offsets[index + 1] - factor_offset_;
}

FactorInput Input::factor(std::size_t index) const {
  const Factor& factor = factors_[index];
  return {factor.name,    factor.values.subspan(factor_offset_, factor_size_),
          factor.words,   factor.is_categorical,
          factor.is_past, factor.fill};
}

calendar::TimeGrid Input::grid(Time first) const {
  const calendar::Stamp origin = first.time_since_epoch().count();
  calendar::TimeGrid points;
  points.frequency = frequency;
  points.origin = origin;
  if (frequency.unit != calendar::Frequency::Unit::months) return points;
  // A monthly series that starts on a month's last day is taken to keep to month ends.
  const bool ends_month = calendar::date_of(origin + calendar::one_day).day == 1;
  points.day_of_month.day = ends_month ? 31 : calendar::date_of(origin).day;
  return points;
}

calendar::Stamp Input::time_at(std::size_t position) const {
  if (start) return grid(*start).at(static_cast<std::int64_t>(position));
  const Time time = series_->time_at(position);
  check_time(time);
  return time.time_since_epoch().count();
}

std::vector<calendar::Stamp> Input::times(int begin, int end) const {
  std::vector<calendar::Stamp> all(end - begin);
  if (start) grid(*start).fill(begin, all);
  for (int t = begin; !start && t < end; ++t) all[t - begin] = time_at(t);
  return all;
}

std::string Input::name(std::size_t position) const {
  if (series_ != nullptr && series_->name_position) return series_->name_position(position);
  if (start) return calendar::Timeline(grid(*start)).format(static_cast<std::int64_t>(position));
  return has_times() ? calendar::to_text(time_at(position))
                     : "point " + std::to_string(position + 1);
}

Inputs::Inputs(const Panel& panel)
    : panel_(&panel), frequency_(frequency_of(panel.frequency, !panel.starts.empty())) {
  if (panel.periods) validate_periods(*panel.periods);
  check_offsets("offsets", panel.offsets, panel.values.size());
  if (!panel.starts.empty() && panel.starts.size() != size()) {
    refuse(fmt::format("a panel of {} series needs as many starts, or none", size()));
  }
  for (const Factor& factor : panel.factors) {
    if (panel.factor_offsets.size() != panel.offsets.size()) {
      refuse("a panel with factors needs as many factor offsets as offsets");
    }
    check_offsets("factor offsets", panel.factor_offsets, factor.values.size());
  }
}

std::size_t Inputs::size() const {
  return panel_ != nullptr ? std::max<std::size_t>(panel_->offsets.size(), 1) - 1 : series_.size();
}

std::size_t Inputs::length_of(std::size_t index) const {
  return panel_ != nullptr ? panel_->offsets[index + 1] - panel_->offsets[index]
                           : series_[index].values.size();
}

Input Inputs::operator[](std::size_t index) const {
  return panel_ != nullptr ? Input(*panel_, index, frequency_) : Input(series_[index]);
}

}  // namespace emmsp::forecasting
