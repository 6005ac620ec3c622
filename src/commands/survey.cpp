#include "commands/survey.hpp"

#include <algorithm>

#include "commands/series_view.hpp"
#include "core/wording.hpp"
#include "core/words.hpp"
#include "emmsp/emmsp.hpp"
#include "io/base/message.hpp"
#include "plan/input_totals.hpp"

namespace emmsp::commands {
namespace {

calendar::Frequency plain_step(const calendar::Timeline& timeline) {
  const bool has_weekends = timeline.frequency().unit == calendar::Frequency::Unit::business_days;
  return has_weekends ? calendar::daily : timeline.frequency();
}

calendar::Stamp end_of_values(const grid::TimedSeries& series) {
  return plan::StepAxis(series.timeline, std::ssize(series.values)).end_of(-1);
}

/// Series that are closed at different times share a clock that is never closed.
void open_at_all_times(SharedTimes& times) {
  const calendar::Timeline& own = times.source.timeline;
  const calendar::TimeGrid grid{plain_step(own), own.number(0), {}};
  const std::int64_t end = std::ssize(times.values);
  times.values.assign(grid.index_of(own.number(end - 1)) + 1, 0);
  times.source.values = times.values;
  times.source.timeline = own.cut(end, grid);
}

}  // namespace

std::vector<std::string> Survey::level_of(const plan::Hierarchy::Total& total) const {
  std::vector<std::string> level;
  for (std::size_t part = 0; part < key_names.size(); ++part) {
    if (total.key[part] != plan::any_part) level.push_back(key_names[part]);
  }
  return level;
}

plan::Key key_of(const io::Data& data, std::size_t i) {
  plan::Key key = i < data.id_cells.size() ? data.id_cells[i] : plan::Key();
  if (!key.empty() && data.series_per_id == 1) return key;
  std::string_view name = data.series[i].id;
  for (const std::string& cell : key) {
    if (!take_prefix(name, cell + '/')) take_prefix(name, '(' + cell + ")/");
  }
  key.emplace_back(name);
  return key;
}

std::unique_ptr<SharedTimes> times_like(const grid::TimedSeries& series) {
  auto times = std::make_unique<SharedTimes>();
  times->values.assign(series.values.begin(), series.values.end());
  times->source.timeline = series.timeline;
  times->source.values = times->values;
  return times;
}

void Surveyor::add(const io::Data& data) {
  if (data.series.empty()) return;
  const std::size_t parts = key_of(data, 0).size();
  const bool has_ids = !data.id_cells.empty() && !data.id_cells.front().empty();
  std::vector<std::string> names = data.id_columns;
  if (has_ids && data.series_per_id > 1) names.emplace_back("variable");
  if (names.size() != parts) names.assign(parts, "unique_id");
  if (first_file_.empty()) {
    first_file_ = data.name;
    survey_.key_names = names;
    survey_.summable = has_ids && data.series_per_id > 1 ? parts - 1 : parts;
  } else if (parts != survey_.key_names.size() &&
             (settings_.plan.totals || settings_.plan.splits_ids)) {
    io::refuse(
        data.name, 0,
        Message("its ids have {}, and those of {} have {}; give {--id} and {--value} so that "
                "they agree",
                count_of(parts, "part"), first_file_, survey_.key_names.size()));
  }
  for (const std::string& name : data.factor_names) {
    if (std::ranges::count(survey_.factor_names, name) == 0) survey_.factor_names.push_back(name);
  }
  if (!settings_.plan.totals) return;
  if (survey_.summable > plan::most_parts) {
    throw MessageError(Error::Kind::usage,
                       Message("{--totals} takes at most {} columns in {--id}", plan::most_parts));
  }

  std::vector<plan::Key> keys(data.series.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (!data.series[i].values.empty()) keys[i] = key_of(data, i);
  }
  for (const std::size_t i : plan::find_input_totals(data.series, keys, survey_.summable)) {
    survey_.input_totals.emplace(data.name, data.series[i].id);
    keys[i].clear();
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (std::ranges::count(keys[i], plan::any_part) > 0) {
      io::refuse(
          data.name, 0,
          Message("series {} has the name that {--totals} gives a total, but is not the sum of "
                  "others; rename it",
                  cite(data.series[i].id)));
    }
    if (!keys[i].empty()) add_times(data, data.series[i]);
    keys_.push_back(std::move(keys[i]));
  }
}

void Surveyor::add_times(const io::Data& data, const grid::TimedSeries& series) {
  if (!survey_.times) survey_.times = times_like(series);
  const grid::TimedSeries& latest = survey_.times->source;
  if (plain_step(series.timeline) != plain_step(latest.timeline)) {
    io::refuse(
        data.name, 0,
        Message("{--totals} needs one frequency, but that of series {} is {}, and another's is {}; "
                "add {--freq}, with {--agg sum} if rows must be added up",
                cite(series.id), calendar::describe(series.timeline.frequency()),
                calendar::describe(latest.timeline.frequency())));
  }
  has_mixed_steps_ = has_mixed_steps_ || !plan::have_same_steps(series.timeline, latest.timeline);
  if (std::pair(end_of_values(series), series.values.size()) >
      std::pair(end_of_values(latest), latest.values.size()))
    survey_.times = times_like(series);
}

std::shared_ptr<const Survey> Surveyor::finish() {
  if (settings_.plan.totals) survey_.hierarchy = plan::Hierarchy(keys_, survey_.summable);
  if (survey_.times) {
    SharedTimes& times = *survey_.times;
    if (has_mixed_steps_ && settings_.is_backtest) {
      throw MessageError(Error::Kind::data,
                         "a backtest of {--totals} needs the same origins in all series, and these "
                         "are closed at different times; add {--closed none} and {--fill zero}");
    }
    if (has_mixed_steps_) open_at_all_times(times);
    const std::string frequency = calendar::abbreviate(times.source.timeline.frequency());
    Series series = view_of(times.source, frequency, settings_);
    count_horizon(settings_, times.source, series);
    times.periods = find_periods(series);
    times.steps = times.horizon = find_horizon(series, settings_.options);
    if (!settings_.is_backtest) list_coming_steps(settings_, times.source, series);
    if (!series.coming_points.empty()) times.steps = static_cast<int>(series.coming_points.size());
  }
  return std::make_shared<const Survey>(std::move(survey_));
}

}  // namespace emmsp::commands
