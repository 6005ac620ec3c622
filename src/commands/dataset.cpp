#include "commands/dataset.hpp"

#include <utility>

#include "commands/future_factors.hpp"
#include "commands/horizon.hpp"
#include "core/large_pages.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {

Dataset::Dataset(io::Data data, const Settings& settings, Reach reach) : data_(std::move(data)) {
  const auto& periods = settings.periods;
  reserve_large(series_, data_.series.size());
  for (const grid::TimedSeries& source : data_.series) {
    Series& series = series_.emplace_back();
    series.values = source.values;
    series.periods = periods;
    follow_calendar(source.timeline, series);
    for (std::size_t f = 0; f < data_.factors.size() && source.error.empty(); ++f) {
      series.factors.push_back({data_.factor_names[f], data_.factor(series_.size() - 1, f)});
    }
    series.name_position = [&source](std::size_t position) {
      return (source.timeline.has_stamps() ? "" : "point ") + time_text(source, position);
    };
    if (source.error.empty()) look_ahead(series_.size() - 1, settings, reach);
  }
}

void Dataset::follow_calendar(const calendar::Timeline& timeline, Series& series) {
  if (!timeline.has_stamps()) return;
  const calendar::Frequency frequency = timeline.frequency();
  const auto time_at = [&timeline](std::size_t position) {
    return Time(
        std::chrono::microseconds(timeline.local_time(static_cast<std::int64_t>(position))));
  };
  if (timeline.is_evenly_spaced()) {
    series.start = time_at(0);
  } else {
    series.time_at = time_at;
    // With closed times, the points are no longer a frequency apart, and the periods are shorter.
    const calendar::Seasons seasons = timeline.seasons();
    if (seasons.periods != calendar::seasons(frequency).periods) {
      if (!series.periods) series.periods = seasons.periods;
      return;
    }
  }
  std::string& text = frequency_texts_[{frequency.unit, frequency.count}];
  if (text.empty()) text = calendar::abbreviate(frequency);
  series.frequency = text;
}

const std::string& Dataset::error(std::size_t i, const Outcome& outcome) const {
  return source(i).error.empty() ? outcome.error : source(i).error;
}

std::vector<std::string> Dataset::notes(std::size_t i, const Outcome& outcome) const {
  std::vector<std::string> notes = source(i).notes;
  for (const Note& note : outcome.notes) {
    // The reader has counted the gaps already.
    if (note.kind != Note::Kind::gaps) notes.push_back(note.text);
  }
  return notes;
}

/// Gives a series its horizon and its factors' future, or else fails it as the reader would.
void Dataset::look_ahead(std::size_t i, const Settings& settings, Reach reach) {
  Series& series = series_[i];
  std::string file = data_.name + ": ";
  try {
    if (settings.horizon_length) series.horizon = steps_within(*settings.horizon_length, source(i));
    if (settings.summary_length)
      series.summary_step = steps_in_run(*settings.summary_length, source(i));
    const Model model = settings.options.model;
    const bool uses_factors = model != Model::naive && model != Model::seasonal_naive;
    if (!settings.future || reach == Reach::history || !uses_factors) return;
    const int horizon = find_horizon(series, settings.options);
    file.clear();  // The errors from here on name the future's file.
    const auto& factors = continued_factors_.emplace_back(
        factors_with_future(data_, i, *settings.future, horizon, settings.read.keeps_sentinels()));
    for (std::size_t f = 0; f < factors.size(); ++f) series.factors[f].values = factors[f];
  } catch (const Error& error) {
    data_.series[i].error = file + error.what();
    series.values = data_.series[i].values = {};
    series.factors.clear();
  }
}

std::string time_text(const grid::TimedSeries& series, std::size_t position) {
  return series.timeline.format(static_cast<std::int64_t>(position));
}

std::string periods_text(const std::vector<int>& periods, const char* separator) {
  std::string text;
  for (const int period : periods) text += (text.empty() ? "" : separator) + std::to_string(period);
  return text.empty() ? "none" : text;
}

}  // namespace emmsp::commands
