// Works out what the report of forecast and matches shows.
#include <algorithm>

#include "commands/actuals.hpp"
#include "commands/horizon.hpp"
#include "commands/reports/basics.hpp"
#include "commands/reports/reports.hpp"
#include "commands/reports/series_detail.hpp"
#include "commands/reports/statistics.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

using Warning = pages::SeriesOverview::Warning;

const plan::Estimate& whole_estimate(const pages::PlanNode& node) {
  return node.whole.cases.front().front();
}

pages::Headline headline_of(const pages::PlanNode& node, double level) {
  const plan::Estimate& whole = whole_estimate(node);
  return {.value = whole.point,
          .low = whole.bound(0, 0.5 - level / 200),
          .high = whole.bound(1, 0.5 + level / 200),
          .before = node.earlier,
          .lag = static_cast<std::size_t>(node.steps_to_earlier),
          .actual = whole.actual};
}

// Among many series some always stray, so a value counts only if it lies outside the 95% range.
Warning warning_for(const pages::PlanNode& node, const Outcome& outcome, std::size_t points) {
  const plan::Estimate& whole = whole_estimate(node);
  const auto stands_out = [&](double value) {
    constexpr double least_share = 0.2;
    return (value < whole.distribution.knots.front() || value > whole.distribution.knots.back()) &&
           std::abs(value - whole.point) > least_share * std::abs(value);
  };
  if (stands_out(whole.actual)) return Warning::missed;
  if (std::ranges::count(outcome.notes, Note::Kind::level_shift, &Note::kind) > 0)
    return Warning::shifted;
  if (node.earlier == 0 && stands_out(0)) return Warning::stalled;
  if (stands_out(node.earlier)) return whole.point > node.earlier ? Warning::rises : Warning::falls;
  return std::cmp_less(points, std::max(2 * outcome.horizon, 6)) ? Warning::too_short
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

/// A node's coming steps, as the library would give them.
Forecast forecast_of(std::span<const plan::Estimate> steps, std::span<const double> levels,
                     const std::vector<std::string>& parts) {
  Forecast forecast;
  forecast.horizon = static_cast<int>(steps.size());
  for (const double level : levels) forecast.intervals.push_back({level});
  if (!parts.empty()) forecast.parts.push_back({"base"});
  for (const std::string& name : parts) forecast.parts.push_back({name});
  for (const plan::Estimate& step : steps) {
    forecast.values.push_back(step.point);
    for (std::size_t l = 0; l < levels.size(); ++l) {
      forecast.intervals[l].lower.push_back(step.distribution.quantile(0.5 - levels[l] / 200));
      forecast.intervals[l].upper.push_back(step.distribution.quantile(0.5 + levels[l] / 200));
    }
    for (std::size_t p = 0; p < parts.size(); ++p)
      forecast.parts[p + 1].values.push_back(p < step.parts.size() ? step.parts[p] : 0);
  }
  return forecast;
}

class ForecastReport {
 public:
  ForecastReport(const Dataset& dataset, const Options& options, const Settings& settings,
                 PlanForPage plan)
      : dataset_(dataset),
        settings_(settings),
        options_(options),
        actuals_(dataset),
        survey_(plan.survey) {
    // A detail takes several calls, each of which would move the progress from 0 to 1 again. So
    // they report a fixed share, which still lets the caller interrupt them.
    if (options.progress) options_.progress = [&](double) { options.progress(0); };
    if (plan.series.empty()) {
      add_only_series();
    } else {
      add_plan(std::move(plan));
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

  void add_only_series() {
    pages::SeriesDetail detail;
    if (dataset_.source(0).error.empty())
      detail = detail_of(0, find_horizon(dataset_.series()[0], options_));
    const auto outcome_of = [&](std::size_t) -> const Outcome& { return detail.steps; };
    results_ = {page_basics(dataset_, options_.model, settings_.caption, outcome_of)};
    if (results_.failed == 0) results_.details[0] = std::move(detail);
  }

  void add_plan(PlanForPage plan) {
    const std::vector<Outcome> outcomes = std::move(plan.outcomes);
    const auto outcome_of = [&](std::size_t i) -> const Outcome& { return outcomes[i]; };
    results_ = {page_basics(dataset_, options_.model, settings_.caption, outcome_of)};
    results_.plan = std::move(static_cast<pages::Plan&>(plan));
    results_.level = headline_level(options_);
    results_.has_plan_options = settings_.has_plan();
    results_.has_summary = settings_.plan.statistic.has_value();
    results_.multiplier = settings_.plan.multiply;
    if (const auto periods = summary_periods(settings_)) results_.period = periods->frequency;
    add_overviews(outcomes);
    if (settings_.has_plan()) options_.point = plan_options(options_, settings_, false).point;
    if (settings_.options.point == Point::median) options_.point = Point::median;
    for (const std::size_t i : results_.charted()) {
      pages::SeriesDetail& detail = results_.details[i] = detail_of(i, outcomes[i].horizon);
      set_headline(results_.plan.series[i], detail);
    }
    if (results_.largest.empty()) return;
    const std::size_t first = results_.largest.front();
    results_.earlier_is_year =
        settings_.has_plan() &&
        is_year(results_.plan.top.value_or(results_.plan.series[first]), first);
    if (dataset_.size() == 1) {
      pages::SeriesDetail& lead =
          add_lead(results_.plan.series[0], dataset_.source(0), outcomes[0].periods);
      // The chart of the series' own values also marks its special days.
      if (settings_.plan.multiply.empty()) {
        const pages::SeriesDetail& own = results_.details.at(0);
        lead.causes = own.causes, lead.factors = own.factors,
        lead.factor_events = own.factor_events;
      }
    } else if (results_.plan.top) {
      add_lead(*results_.plan.top, survey_->times->source, survey_->times->periods);
      const plan::Estimate& total = whole_estimate(*results_.plan.top);
      const double spread = total.distribution.deviation();
      results_.adds_medians = !settings_.plan.totals && !results_.period &&
                              results_.plan.statistic <= plan::Statistic::mean &&
                              std::abs(total.point - total.distribution.mean) >
                                  std::max(spread / 2, 0.01 * std::abs(total.point));
    }
  }

  [[nodiscard]] bool is_year(const pages::PlanNode& node, std::size_t series) const {
    return results_.period ||
           node.steps_to_earlier == plan::steps_in_year(dataset_.source(series).timeline);
  }

  void add_overviews(const std::vector<Outcome>& outcomes) {
    results_.overviews.resize(dataset_.size());
    std::vector<double> sizes(dataset_.size(), NAN), importance(dataset_.size(), NAN);
    const double total = results_.plan.top ? whole_estimate(*results_.plan.top).point : NAN;
    results_.has_shares = total > 0 && results_.plan.statistic <= plan::Statistic::mean;
    for (std::size_t i = 0; i < dataset_.size(); ++i) {
      const pages::PlanNode& node = results_.plan.series[i];
      if (node.whole.cases.empty()) continue;
      const grid::TimedSeries& source = dataset_.source(i);
      const bool is_member = survey_ && !survey_->hierarchy.totals_of(i).empty();
      pages::SeriesOverview& overview = results_.overviews[i];
      overview.headline = headline_of(node, results_.level);
      if (is_member) overview.share = overview.headline.value / total;
      results_.has_shares = results_.has_shares && overview.headline.value >= 0;
      const bool ended_early =
          dataset_.role(i) == Dataset::Role::ended ||
          (survey_ && !is_member && ends_earlier(source, survey_->times->source));
      overview.warning =
          ended_early ? Warning::ended_early : warning_for(node, outcomes[i], source.values.size());
      sizes[i] = std::abs(overview.headline.value);
      importance[i] = importance_of(overview);
    }
    results_.largest = largest_first(sizes);
    results_.flagged = largest_first(importance);
  }

  void set_headline(const pages::PlanNode& node, pages::SeriesDetail& detail) const {
    detail.headline = headline_of(node, results_.level);
    // The backtest's figure for a whole horizon is of another statistic.
    if (std::exchange(detail.statistic, results_.plan.statistic) != results_.plan.statistic)
      detail.backtest.headline_share = NAN;
    if (results_.period) detail.periods = node.whole.runs.front();
  }

  pages::SeriesDetail& add_lead(const pages::PlanNode& node, const grid::TimedSeries& times,
                                const std::vector<int>& periods) {
    const std::span<const plan::Estimate> steps = node.steps.cases.front();
    const std::size_t past = std::ranges::count(node.steps.runs, true, &plan::Run::is_past);
    lead_values_.assign(times.values.size(), NAN);
    std::ranges::transform(steps.first(past), std::span(lead_values_).last(past).begin(),
                           &plan::Estimate::point);
    lead_source_.timeline = times.timeline;
    lead_source_.values = lead_values_;
    pages::SeriesDetail& lead = results_.lead.emplace();
    lead.source = &lead_source_;
    lead.level = results_.level;
    lead.is_tested = false;
    lead.steps = forecast_of(steps.subspan(past),
                             options_.levels.empty() ? std::vector{lead.level} : options_.levels,
                             part_names(settings_));
    lead.steps.origin = lead_values_.size();
    lead.steps.periods = periods;
    for (const plan::Estimate& step : steps.subspan(past)) lead.actual.push_back(step.actual);
    if (std::isnan(mean_of_real(lead.actual))) lead.actual.clear();
    lead.outcome = accuracy_of(lead);
    set_headline(node, lead);
    return lead;
  }

  const Dataset& dataset_;
  const Settings& settings_;
  Options options_;
  Actuals actuals_;
  std::shared_ptr<const Survey> survey_;
  std::vector<double> lead_values_;  ///< The results refer to these two.
  grid::TimedSeries lead_source_;
  pages::ForecastResults results_;
};

}  // namespace

std::string forecast_page(const Dataset& dataset, const Options& options, const Settings& settings,
                          PlanForPage plan) {
  return pages::draw(ForecastReport(dataset, options, settings, std::move(plan)).results());
}

}  // namespace emmsp::commands
