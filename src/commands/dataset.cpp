#include "commands/dataset.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "commands/future_factors.hpp"
#include "commands/hash.hpp"
#include "commands/series_view.hpp"
#include "commands/vintage.hpp"
#include "core/large_pages.hpp"
#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

void refuse_lines_between_words(const io::Data& data) {
  for (std::size_t f = 0; f < data.factors.size(); ++f) {
    if (data.factor_words[f].empty() || data.factor_roles[f].fill != Factor::Fill::linear) continue;
    throw MessageError(Error::Kind::usage,
                       Message("column {} holds words, so {--exog-fill} takes zero or last for it",
                               cite(data.factor_names[f]))
                           .in_file(data.name));
  }
}

}  // namespace

bool uses_pool(const Settings& settings) {
  const Model model = settings.options.model;
  return settings.pools &&
         (model == Model::automatic || model == Model::analog || model == Model::structural);
}

std::vector<std::size_t> pool_candidates(std::span<const std::uint64_t> id_hashes) {
  // Several times the pool's sample, which leaves enough for each of a few frequencies.
  constexpr std::size_t most = 4096;
  std::vector<std::size_t> positions(id_hashes.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (positions.size() <= most) return positions;
  std::ranges::nth_element(positions, positions.begin() + most, {},
                           [&](std::size_t i) { return std::pair(id_hashes[i], i); });
  positions.resize(most);
  std::ranges::sort(positions);
  return positions;
}

Dataset::Dataset(io::Data data, const Settings& settings, Reach reach,
                 const std::function<void(std::string&)>& rename)
    : data_(std::move(data)), wording_{settings.options.name_option} {
  refuse_lines_between_words(data_);
  reserve_large(series_, data_.series.size());
  for (grid::TimedSeries& source : data_.series) {
    const std::size_t i = series_.size();
    const calendar::Frequency frequency = source.timeline.frequency();
    std::string& text = frequency_texts_[{frequency.unit, frequency.count}];
    if (text.empty()) text = calendar::abbreviate(frequency);
    Series& series = series_.emplace_back(view_of(source, text, settings));
    series.id = rename ? own_ids_.emplace_back(source.id) : source.id;
    if (rename) rename(source.id);
    if (!source.error.empty()) continue;
    add_factors(i);
    if (may_have_vintages(source)) {
      if (!settings_) settings_ = settings;
      series.vintage_at = [this, i](std::size_t origin, int horizon) {
        return vintage_of(data_.series[i], series_[i], *settings_, origin, horizon);
      };
    }
    look_ahead(i, settings, reach);
  }
  if (uses_pool(settings)) share_pool(settings);
  // A series that cannot be forecast, as for want of coming values, has still taught the others.
  for (std::size_t i = 0; i < series_.size(); ++i) {
    if (source(i).error.empty()) continue;
    series_[i].values = data_.series[i].values = {};
    series_[i].factors.clear();
  }
}

void Dataset::add_factors(std::size_t i) {
  for (std::size_t f = 0; f < data_.factors.size(); ++f) {
    const io::FactorRole& role = data_.factor_roles[f];
    series_[i].factors.push_back({.name = data_.factor_names[f],
                                  .values = data_.factor(i, f),
                                  .words = data_.factor_words[f],
                                  .is_categorical = role.is_categorical,
                                  .is_past = role.is_past,
                                  .fill = role.fill});
  }
}

void Dataset::share_pool(const Settings& settings) {
  std::vector<std::uint64_t> id_hashes(series_.size());
  std::ranges::transform(series_, id_hashes.begin(),
                         [](const Series& series) { return hash_of(series.id); });
  std::vector<Series> candidates;
  for (const std::size_t i : pool_candidates(id_hashes)) {
    if (!series_[i].values.empty()) candidates.push_back(series_[i]);
  }
  for (const std::size_t i : pool_sample(candidates)) pool_sample_.push_back(candidates[i]);
  if (pool_sample_.size() < 2) return;
  const std::shared_ptr<const Pool> pool = learn_pool(pool_sample_, settings.options);
  for (Series& series : series_) series.pool = pool;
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
    std::optional<ComingRows> rows;
    if (reads_future) rows.emplace(data_, i, *settings.future, points);
    std::vector<Factor> factors = series.factors;
    for (std::size_t f = 0; f < factors.size(); ++f) {
      if (factors[f].is_past) continue;
      OwnedFactor& continued = continued_factors_.emplace_back(factors[f]);
      if (rows) {
        rows->write(f, settings.read.keeps_sentinels(), continued);
        if (factors[f].fill == Factor::Fill::automatic) rows->require_reach(f);
      }
      bridge_clock_changes(source(i), points, continued.values);
      factors[f] = continued.view();
    }
    series.factors = std::move(factors);
  } catch (const Error& error) {
    const Message message = message_of(error);  // One about --future names that file.
    data_.series[i].error = message.file().empty() ? message.in_file(data_.name) : message;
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
