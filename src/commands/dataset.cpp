#include "commands/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "commands/future_factors.hpp"
#include "commands/hash.hpp"
#include "commands/horizon.hpp"
#include "commands/series_view.hpp"
#include "commands/survey.hpp"
#include "commands/vintage.hpp"
#include "core/large_pages.hpp"
#include "core/limits.hpp"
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

/// Whether a series has been without a value for much longer than ever before, and for six steps
/// and four weeks at least.
bool has_stopped(const grid::TimedSeries& series, std::int64_t behind) {
  if (behind <= std::max(6, plan::steps_in_year(series.timeline) / 13)) return false;
  std::int64_t longest = 0, gap = 0;
  for (const double value : series.values)
    longest = std::max(longest, gap = std::isnan(value) ? gap + 1 : 0);
  return behind > 2 * longest;
}

/// The points that take a series from its own end to the end of the shared horizon.
int horizon_to_share(const SharedTimes& times, const plan::StepAxis& own) {
  const plan::StepAxis shared = times.axis();
  const double points = plan::have_same_steps(shared.timeline(), own.timeline())
                            ? static_cast<double>(plan::steps_behind(shared, own) + times.horizon)
                            : std::ceil(own.place_of(shared.end_of(times.steps - 1)));
  if (points <= limits::horizon) return std::max(static_cast<int>(points), 1);
  throw MessageError(Error::Kind::data,
                     Message("it ends so long before the others that its horizon would pass the "
                             "limit of {} steps; remove it, or add a coarser {--freq}",
                             limits::horizon));
}

/// A report's small backtests have the forecast's number of steps, wherever they start.
Settings for_vintages(Settings settings, const Series& series) {
  if (settings.is_backtest || (settings.plan.until.empty() && settings.plan.period.empty()))
    return settings;
  settings.plan = {};
  settings.options.horizon = std::max(settings.options.horizon, series.horizon);
  return settings;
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
    : data_(std::move(data)), wording_{settings.options.name_option}, roles_(data_.series.size()) {
  if (settings.plan.totals && settings.options.point == Point::median)
    data_.add_note("medians do not add up, so the totals are not the sums of their rows");
  refuse_lines_between_words(data_);
  reserve_large(series_, data_.series.size());
  for (grid::TimedSeries& source : data_.series) {
    const std::size_t i = series_.size();
    const calendar::Frequency frequency = source.timeline.frequency();
    std::string& text = frequency_texts_[{frequency.unit, frequency.count}];
    if (text.empty()) text = calendar::abbreviate(frequency);
    Series& series = series_.emplace_back(view_of(source, text, settings));
    series.id = rename ? own_ids_.emplace_back(source.id) : source.id;
    if (settings.needs_survey()) keys_.push_back(key_of(data_, i));
    if (settings.survey && settings.survey->input_totals.contains({data_.name, source.id})) {
      roles_[i] = Role::input_total;
      source.notes = {"it is the sum of other series, so their total replaces it"};
    }
    if (rename) rename(source.id);
    // A prefix that tells a batch's files apart goes before the first part.
    if (!keys_.empty()) keys_[i][0].insert(0, source.id, 0, source.id.size() - series.id.size());
    if (!source.error.empty()) continue;
    add_factors(i);
    if (roles_[i] == Role::forecast) look_ahead(i, settings, reach);
    if (may_have_vintages(source)) {
      if (!settings_) settings_ = for_vintages(settings, series);
      series.vintage_at = [this, i](std::size_t origin, int horizon) {
        return vintage_of(data_.series[i], series_[i], *settings_, origin, horizon);
      };
    }
  }
  if (uses_pool(settings)) share_pool();
  // A series that cannot be forecast, as for want of coming values, has still taught the others.
  for (std::size_t i = 0; i < series_.size(); ++i) {
    if (!source(i).error.empty()) data_.series[i].values = {};
    if (source(i).error.empty() && roles_[i] == Role::forecast) continue;
    series_[i].values = {};
    if (roles_[i] != Role::ended) series_[i].factors.clear();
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

void Dataset::share_pool() {
  std::vector<std::uint64_t> id_hashes(series_.size());
  std::ranges::transform(series_, id_hashes.begin(),
                         [](const Series& series) { return hash_of(series.id); });
  std::vector<Series> candidates;
  for (const std::size_t i : pool_candidates(id_hashes)) {
    if (!series_[i].values.empty()) candidates.push_back(series_[i]);
  }
  for (const std::size_t i : pool_sample(candidates)) pool_sample_.push_back(candidates[i]);
  if (pool_sample_.size() < 2) return;
  const std::shared_ptr<const Pool> pool = learn_pool(pool_sample_);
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
    const SharedTimes* const times = settings.survey ? settings.survey->times.get() : nullptr;
    std::int64_t behind = 0;
    if (times == nullptr) {
      count_horizon(settings, source(i), series);
    } else if (reach == Reach::history) {
      series.horizon = times->horizon;
    } else {
      const plan::StepAxis own(source(i).timeline, std::ssize(series.values));
      behind = plan::steps_behind(times->axis(), own);
      const bool has_coming_rows =
          !series.factors.empty() && std::ssize(series.factors[0].values) > own.origin() + behind;
      if (!has_coming_rows && has_stopped(source(i), behind)) return end_series(i);
      series.horizon = horizon_to_share(*times, own);
    }
    if (times != nullptr && settings.summary_length)
      series.summary_step = steps_in_run(*settings.summary_length, source(i));
    if (reach == Reach::history) return;
    if (settings.future || behind > 0 || source(i).timeline.time_zone() != nullptr)
      continue_factors(i, settings, list_coming_steps(settings, data_.series[i], series),
                       behind > 0);
  } catch (const Error& error) {
    const Message message = message_of(error);  // One about --future names that file.
    data_.series[i].error = message.file().empty() ? message.in_file(data_.name) : message;
  }
}

/// A series that is behind the others, and has no coming values either, has ended.
void Dataset::continue_factors(std::size_t i, const Settings& settings, int points,
                               bool is_behind) {
  Series& series = series_[i];
  const Model model = settings.options.model;
  const bool needs_factors =
      (model != Model::naive && model != Model::seasonal_naive) || !settings.plan.multiply.empty();
  std::optional<ComingRows> rows;
  if (settings.future && needs_factors) rows.emplace(data_, i, *settings.future, points);
  const auto falls_short = [&](const Factor& factor) {
    return !factor.is_past && factor.fill == Factor::Fill::automatic &&
           factor.values.size() < series.values.size() + points;
  };
  if (is_behind && needs_factors && !(rows && rows->has_any()) &&
      std::ranges::any_of(series.factors, falls_short))
    return end_series(i);
  if (!rows && series.coming_points.empty()) return;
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
}

void Dataset::end_series(std::size_t i) {
  roles_[i] = Role::ended;
  data_.series[i].notes.emplace_back(
      "it has no value after {}, so it counts as ended, and its coming rows are 0",
      time_text(source(i), source(i).values.size() - 1));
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
