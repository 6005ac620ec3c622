// Works out what the report of forecast and matches shows.
#include <algorithm>

#include "commands/reports/actuals.hpp"
#include "commands/reports/basics.hpp"
#include "commands/reports/reports.hpp"
#include "commands/reports/series_detail.hpp"
#include "commands/reports/statistics.hpp"
#include "commands/reports/total.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

using Warning = pages::SeriesOverview::Warning;

/// Past this many series the smaller ones are not forecast, which bounds the time. They still count
/// in the total.
constexpr std::size_t most_surveyed = 10'000;

// Among many series some always stray, so a value counts only if it lies outside the widest range.
Warning warning_for(const pages::Headline& headline, const Forecast& forecast) {
  const double low = forecast.intervals.back().lower.front();
  const double high = forecast.intervals.back().upper.front();
  const auto stands_out = [&](double value) {
    constexpr double least_share = 0.2;
    return (value < low || value > high) &&
           std::abs(value - headline.value) > least_share * std::abs(value);
  };
  const auto is_shift = [](const Note& note) { return note.kind == Note::Kind::level_shift; };
  if (stands_out(headline.actual)) return Warning::missed;
  if (std::any_of(forecast.notes.begin(), forecast.notes.end(), is_shift)) return Warning::shifted;
  if (headline.before == 0 && stands_out(0)) return Warning::stalled;
  if (stands_out(headline.before))
    return headline.value > headline.before ? Warning::rises : Warning::falls;
  return std::cmp_less(forecast.origin, std::max(2 * forecast.horizon, 6)) ? Warning::too_short
                                                                           : Warning::none;
}

/// The amount that a warning is about, in the series' units. NaN if there is no warning.
double importance_of(const pages::SeriesOverview& overview) {
  const auto& [headline, share, warning] = overview;
  if (warning == Warning::none) return NAN;
  if (warning == Warning::missed) return std::abs(headline.value - headline.actual);
  const bool is_change = warning != Warning::ended_early && warning != Warning::too_short;
  return std::abs(is_change && std::isfinite(headline.before) ? headline.value - headline.before
                                                              : headline.value);
}

bool ends_earlier(const grid::TimedSeries& series, const grid::TimedSeries& other) {
  return series.timeline.has_stamps() &&
         series.timeline.local_time(std::ssize(series.values)) <=
             other.timeline.local_time(std::ssize(other.values) - 1);
}

/// The headline forecasts of the largest series, by their index in the dataset.
std::map<std::size_t, Forecast> forecast_largest(const Dataset& dataset, Options options) {
  constexpr double widest_level = 95;
  if (options.levels.front() != widest_level) options.levels.push_back(widest_level);
  std::vector<double> sizes(dataset.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = recent_size(dataset.source(i).values);
  std::vector<std::size_t> chosen = largest_first(sizes);
  chosen.resize(std::min(chosen.size(), most_surveyed));
  std::sort(chosen.begin(), chosen.end());
  std::vector<Series> series;
  series.reserve(chosen.size());
  for (const std::size_t i : chosen) series.emplace_back(dataset.series()[i]).summary_step = 0;
  std::map<std::size_t, Forecast> by_index;
  for (Forecast& one : forecast(series, options))
    by_index[chosen[by_index.size()]] = std::move(one);
  return by_index;
}

class ForecastReport {
 public:
  ForecastReport(const Dataset& dataset, const Options& options, const Caption& caption)
      : dataset_(dataset), options_(options), actuals_(dataset) {
    // A detail takes several calls, each of which would move the progress from 0 to 1 again. So
    // they report a fixed share, which still lets the caller interrupt them.
    if (options.progress) {
      options_.progress = [&](double) { options.progress(dataset.size() == 1 ? 0 : 1); };
    }
    if (dataset.size() == 1) {
      add_only_series(caption);
    } else {
      add_many_series(headline_options(options), caption);
    }
  }

  [[nodiscard]] const pages::ForecastResults& results() const { return results_; }

 private:
  [[nodiscard]] pages::SeriesDetail detail_of(std::size_t i, int horizon) const {
    constexpr std::size_t most_on_page = 8;
    return series_detail(dataset_.source(i), dataset_.series()[i], options_,
                         actuals_.after(dataset_.source(i), horizon),
                         std::min(dataset_.size(), most_on_page));
  }

  void add_only_series(const Caption& caption) {
    pages::SeriesDetail detail;
    if (dataset_.source(0).error.empty())
      detail = detail_of(0, find_horizon(dataset_.series()[0], options_));
    const auto outcome_of = [&](std::size_t) -> const Outcome& { return detail.steps; };
    results_ = {page_basics(dataset_, options_.model, caption, outcome_of)};
    if (results_.failed == 0) results_.details[0] = std::move(detail);
  }

  void add_many_series(const Options& of_headline, const Caption& caption) {
    const Summary::Statistic statistic = of_headline.summary.value_or(Summary{}).statistic;
    forecasts_ = forecast_largest(dataset_, of_headline);
    const Outcome skipped;
    const auto outcome_of = [&](std::size_t i) -> const Outcome& {
      return forecasts_.contains(i) ? forecasts_.at(i) : skipped;
    };
    results_ = {page_basics(dataset_, options_.model, caption, outcome_of)};
    results_.surveyed = forecasts_.size();
    results_.overviews.resize(dataset_.size());
    const std::vector<std::size_t> aligned = find_aligned(dataset_);
    std::vector<std::size_t> members;
    std::vector<double> sizes(dataset_.size(), NAN), importance(dataset_.size(), NAN);
    for (std::size_t i = 0; i < dataset_.size(); ++i) {
      if (!dataset_.error(i, outcome_of(i)).empty()) continue;
      const bool is_aligned = std::binary_search(aligned.begin(), aligned.end(), i);
      if (is_aligned) members.push_back(i);
      if (!forecasts_.contains(i)) {
        ++results_.skipped;
        continue;
      }
      const grid::TimedSeries& source = dataset_.source(i);
      const Forecast& forecast = forecasts_.at(i);
      pages::SeriesOverview& overview = results_.overviews[i];
      overview.headline =
          headline_of(forecast, source.values, actuals_.after(source, forecast.horizon), statistic);
      const bool ended_early =
          !aligned.empty() && !is_aligned && ends_earlier(source, dataset_.source(aligned[0]));
      overview.warning =
          ended_early ? Warning::ended_early : warning_for(overview.headline, forecast);
      sizes[i] = std::abs(overview.headline.value);
      importance[i] = importance_of(overview);
    }
    results_.largest = largest_first(sizes);
    results_.flagged = largest_first(importance);
    add_total(members, statistic);
    for (const std::size_t i : results_.charted())
      results_.details[i] = detail_of(i, forecasts_.at(i).horizon);
  }

  void add_total(std::span<const std::size_t> members, Summary::Statistic statistic) {
    int horizon = 0;  // The shortest of the members'.
    bool adds_up = statistic != Summary::Statistic::max;
    double sum = 0;
    for (const std::size_t i : members) {
      const int own = forecasts_.contains(i) ? forecasts_.at(i).horizon : 0;
      adds_up = adds_up && own != 0 && (horizon == 0 || own == horizon);
      if (own != 0 && (horizon == 0 || own < horizon)) horizon = own;
      sum += results_.overviews[i].headline.value;
    }
    const auto is_negative = [](const auto& overview) { return overview.headline.value < 0; };
    auto& overviews = results_.overviews;
    results_.has_shares =
        adds_up && sum > 0 && std::none_of(overviews.begin(), overviews.end(), is_negative);
    for (const std::size_t i : members) overviews[i].share = overviews[i].headline.value / sum;
    if (members.size() < 2 || horizon == 0) return;

    const Total& total = total_.emplace(dataset_, members, actuals_, horizon);
    if (std::isnan(total.source.values.back())) return;
    // The user's limits are for one series.
    Options options = options_;
    if (options.floor) *options.floor *= static_cast<double>(members.size());
    if (options.ceiling) *options.ceiling *= static_cast<double>(members.size());
    if (!std::isfinite(options.ceiling.value_or(0))) options.ceiling.reset();
    pages::SeriesDetail detail =
        series_detail(total.source, total.series, options, total.actual, 1);
    if (!detail.steps.error.empty()) return;
    results_.total = pages::TotalDetail{std::move(detail), members.size(), adds_up ? sum : NAN,
                                        !dataset_.file().factor_names.empty()};
  }

  const Dataset& dataset_;
  Options options_;
  Actuals actuals_;
  std::map<std::size_t, Forecast> forecasts_;
  std::optional<Total> total_;  ///< The results refer to it.
  pages::ForecastResults results_;
};

}  // namespace

std::string forecast_page(const Dataset& dataset, const Options& options, const Caption& caption) {
  return pages::draw(ForecastReport(dataset, options, caption).results());
}

}  // namespace emmsp::commands
