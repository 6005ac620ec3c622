#include "commands/dataset.hpp"

#include <utility>

#include "commands/future_factors.hpp"
#include "commands/series_view.hpp"
#include "commands/vintage.hpp"
#include "core/large_pages.hpp"
#include "emmsp/error.hpp"

namespace emmsp::commands {

Dataset::Dataset(io::Data data, const Settings& settings, Reach reach)
    : data_(std::move(data)), wording_{settings.options.name_option} {
  reserve_large(series_, data_.series.size());
  for (const grid::TimedSeries& source : data_.series) {
    const std::size_t i = series_.size();
    const calendar::Frequency frequency = source.timeline.frequency();
    std::string& text = frequency_texts_[{frequency.unit, frequency.count}];
    if (text.empty()) text = calendar::abbreviate(frequency);
    Series& series = series_.emplace_back(view_of(source, text, settings));
    if (!source.error.empty()) continue;
    for (std::size_t f = 0; f < data_.factors.size(); ++f)
      series.factors.push_back({data_.factor_names[f], data_.factor(i, f)});
    if (may_have_vintages(source)) {
      if (!settings_) settings_ = settings;
      series.vintage_at = [this, i](std::size_t origin, int horizon) {
        return vintage_of(data_.series[i], series_[i].factors, *settings_, origin, horizon);
      };
    }
    look_ahead(i, settings, reach);
  }
}

Message Dataset::error(std::size_t i, const Outcome& outcome) const {
  const Message& unread = source(i).error;
  if (unread.empty()) return Message::worded(outcome.error, outcome.error_topic);
  return unread.file() == data_.name ? unread.in_file("") : unread;
}

std::vector<Message> Dataset::notes(std::size_t i, const Outcome& outcome) const {
  std::vector<Message> notes = source(i).notes;
  for (const Note& note : outcome.notes) {
    // The reader has counted the gaps already.
    if (note.kind != Note::Kind::gaps) notes.push_back(Message::worded(note.text, note.topic));
  }
  return notes;
}

/// Gives a series its horizon and its factors' future, or else fails it as the reader would.
void Dataset::look_ahead(std::size_t i, const Settings& settings, Reach reach) {
  Series& series = series_[i];
  try {
    count_horizon(settings, source(i), series);
    const Model model = settings.options.model;
    const bool reads_future =
        settings.future && model != Model::naive && model != Model::seasonal_naive;
    if (reach == Reach::history || (!reads_future && source(i).timeline.time_zone() == nullptr))
      return;
    const int points = list_coming_steps(settings, data_.series[i], series);
    if (!reads_future && series.coming_points.empty()) return;
    auto& factors = continued_factors_.emplace_back();
    if (reads_future) {
      factors =
          factors_with_future(data_, i, *settings.future, points, settings.read.keeps_sentinels());
    } else {
      for (const Factor& own : series.factors)
        factors.emplace_back(own.values.begin(), own.values.end());
    }
    for (std::size_t f = 0; f < factors.size(); ++f) {
      bridge_clock_changes(source(i), points, factors[f]);
      series.factors[f].values = factors[f];
    }
  } catch (const Error& error) {
    const Message message = message_of(error);  // One about --future names that file.
    data_.series[i].error = message.file().empty() ? message.in_file(data_.name) : message;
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
