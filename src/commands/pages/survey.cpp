#include "commands/pages/survey.hpp"

#include <algorithm>

#include "commands/pages/close_look.hpp"
#include "commands/pages/total.hpp"
#include "commands/pages/values.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands::pages {
namespace {

bool has_note(const Outcome& outcome, Note::Kind kind) {
  return std::any_of(outcome.notes.begin(), outcome.notes.end(),
                     [&](const Note& note) { return note.kind == kind; });
}

// Among many series some always stray, so a value counts only if it lies outside the widest range.
Concern concern_of(const Outlook& outlook, const Forecast& forecast, bool ended_early) {
  const double low = forecast.intervals.back().lower.front();
  const double high = forecast.intervals.back().upper.front();
  const auto stands_out = [&](double value) {
    constexpr double least_share = 0.2;
    return (value < low || value > high) &&
           std::abs(value - outlook.forecast) > least_share * std::abs(value);
  };
  if (ended_early) return Concern::ended_early;
  if (stands_out(outlook.actual)) return Concern::missed;
  if (has_note(forecast, Note::Kind::level_shift)) return Concern::shifted;
  if (outlook.before == 0 && stands_out(0)) return Concern::stalled;
  if (stands_out(outlook.before))
    return outlook.forecast > outlook.before ? Concern::rises : Concern::falls;
  return std::cmp_less(forecast.origin, std::max(2 * forecast.horizon, 6)) ? Concern::too_short
                                                                           : Concern::none;
}

/// In the file's order.
std::vector<std::size_t> choose_largest(const Dataset& dataset) {
  std::vector<double> sizes(dataset.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = recent_size(dataset.source(i).values);
  std::vector<std::size_t> chosen = largest_first(sizes);
  chosen.resize(std::min(chosen.size(), Survey::most_series));
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace

double Outlook::stake() const {
  if (concern == Concern::none) return NAN;
  if (concern == Concern::missed) return std::abs(forecast - actual);
  const bool is_change = concern != Concern::ended_early && concern != Concern::too_short;
  return std::abs(is_change && std::isfinite(before) ? forecast - before : forecast);
}

Survey::Survey(const Dataset& dataset, Options options, const Actuals& actuals, SeriesPage& page)
    : outlooks(dataset.size()) {
  const Summary::Statistic statistic = headline_statistic(options);
  const std::vector<bool> is_lined_up = find_lined_up(dataset);
  const std::size_t lined_up =
      std::find(is_lined_up.begin(), is_lined_up.end(), true) - is_lined_up.begin();
  const auto last_time = [&](std::size_t i) {
    return dataset.source(i).timeline.local_time(std::ssize(dataset.source(i).values) - 1);
  };
  const auto ended_early = [&](std::size_t i) {
    if (lined_up == dataset.size() || is_lined_up[i]) return false;
    const calendar::Timeline& timeline = dataset.source(i).timeline;
    return timeline.has_stamps() &&
           timeline.local_time(std::ssize(dataset.source(i).values)) <= last_time(lined_up);
  };
  const auto add = [&](std::size_t i, const Forecast& forecast) {
    const grid::TimedSeries& source = dataset.source(i);
    Outlook& outlook = outlooks[i];
    outlook = {.forecast = forecast.values.front(),
               .low = forecast.intervals.front().lower.front(),
               .high = forecast.intervals.front().upper.front(),
               .before = Precedent(source.values, forecast, statistic).value,
               .actual = statistic_of(actuals.after(source, forecast.horizon), statistic),
               .horizon = forecast.horizon,
               .is_in_total = is_lined_up[i]};
    outlook.concern = concern_of(outlook, forecast, ended_early(i));
    if (is_lined_up[i] && (horizon == 0 || forecast.horizon < horizon)) horizon = forecast.horizon;
  };

  constexpr double widest_level = 95;
  const double level = headline_level(options);
  options.levels = level == widest_level ? std::vector{level} : std::vector{level, widest_level};
  options.quantiles.clear();
  options.summary = Summary{statistic};
  const std::vector<std::size_t> chosen = choose_largest(dataset);
  std::vector<Series> series;
  series.reserve(chosen.size());
  for (const std::size_t i : chosen) series.emplace_back(dataset.series()[i]).summary_step = 0;
  const std::vector<Forecast> forecasts = forecast(series, options);
  for (std::size_t i = 0, k = 0; i < dataset.size(); ++i) {
    const Forecast* result = k < chosen.size() && chosen[k] == i ? &forecasts[k++] : nullptr;
    if (!page.record(i, result != nullptr ? static_cast<const Outcome&>(*result) : Outcome{}))
      continue;
    if (is_lined_up[i]) members.push_back(i);
    if (result != nullptr) {
      add(i, *result);
    } else {
      ++passed_over;
    }
  }
}

}  // namespace emmsp::commands::pages
