#include "commands/plan/series_steps.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "commands/plan/scenarios.hpp"
#include "commands/series_view.hpp"
#include "commands/survey.hpp"
#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "plan/correlation.hpp"
#include "plan/residuals.hpp"

namespace emmsp::commands {
namespace {

constexpr std::size_t parts_before_factors = 3;
constexpr double no_limit = std::numeric_limits<double>::infinity();

double knot_percent(int knot) { return std::round(1000 * knot_probability(knot)) / 10; }

/// The user's quantiles, and then the knots that are not among them.
std::vector<double> with_knots(std::vector<double> percents) {
  for (int knot = 0; knot < knot_count; ++knot) {
    if (std::ranges::count(percents, knot_percent(knot)) == 0)
      percents.push_back(knot_percent(knot));
  }
  return percents;
}

bool asks_for_means(const Settings& settings, bool of_summary) {
  return settings.plan.totals || settings.options.point == Point::mean ||
         (settings.plan.statistic && !of_summary);
}

std::vector<double> products_of(std::span<const double> values,
                                std::span<const double> multiplier) {
  if (multiplier.empty()) return {};
  std::vector<double> products(values.size());
  std::ranges::transform(values, multiplier, products.begin(), std::multiplies());
  return products;
}

}  // namespace

bool library_summarizes(const Settings& settings) {
  return settings.options.summary && settings.plan.multiply.empty() && !settings.plan.has_gap();
}

Options plan_options(Options options, const Settings& settings, bool of_summary) {
  options.quantiles = with_knots(std::move(options.quantiles));
  if (!of_summary) options.summary.reset();
  if (asks_for_means(settings, of_summary)) options.point = Point::mean;
  return options;
}

std::vector<std::string> part_names(const Settings& settings) {
  if (!settings.options.parts) return {};
  std::vector<std::string> names{"calendar", "holidays"};
  const std::vector<std::string>& factors = settings.survey->factor_names;
  names.insert(names.end(), factors.begin(), factors.end());
  return names;
}

LibraryColumns::LibraryColumns(const PanelForecast& forecasts, const Settings& settings,
                               bool of_summary)
    : settings_(settings),
      of_summary_(of_summary),
      points_(forecasts.values.data()),
      parts_(part_names(settings).size()) {
  for (const Interval& interval : forecasts.intervals)
    bounds_.insert(bounds_.end(), {interval.lower.data(), interval.upper.data()});
  std::vector<const double*> quantiles;
  for (const Quantile& quantile : forecasts.quantiles) quantiles.push_back(quantile.values.data());
  add_quantiles(quantiles);
  for (std::size_t p = 1; p < forecasts.parts.size(); ++p)
    add_part(forecasts.parts[p].name, p, forecasts.parts[p].values.data());
}

LibraryColumns::LibraryColumns(const Prediction& prediction, const Series& series,
                               const Settings& settings, bool of_summary)
    : settings_(settings),
      of_summary_(of_summary),
      points_(prediction.values.data()),
      actual_(prediction.actual.data()),
      parts_(part_names(settings).size()) {
  const std::size_t rows = prediction.values.size();
  for (std::size_t at = 0; at < prediction.lower.size(); at += rows)
    bounds_.insert(bounds_.end(), {&prediction.lower[at], &prediction.upper[at]});
  std::vector<const double*> quantiles;
  for (std::size_t at = 0; at < prediction.quantiles.size(); at += rows)
    quantiles.push_back(&prediction.quantiles[at]);
  add_quantiles(quantiles);
  for (std::size_t p = 1; p * rows < prediction.parts.size(); ++p) {
    add_part(p < parts_before_factors ? "" : series.factors.at(p - parts_before_factors).name, p,
             &prediction.parts[p * rows]);
  }
}

void LibraryColumns::add_quantiles(const std::vector<const double*>& columns) {
  const std::vector<double>& own = settings_.options.quantiles;
  bounds_.insert(bounds_.end(), columns.begin(), columns.begin() + std::ssize(own));
  const std::vector<double> percents = with_knots(own);
  for (int knot = 0; knot < knot_count; ++knot)
    knots_.push_back(columns[std::ranges::find(percents, knot_percent(knot)) - percents.begin()]);
}

void LibraryColumns::add_part(const std::string& name, std::size_t place, const double* values) {
  if (parts_.empty()) return;
  const std::vector<std::string>& factors = settings_.survey->factor_names;
  if (place >= parts_before_factors)
    place = parts_before_factors + (std::ranges::find(factors, name) - factors.begin());
  if (place <= parts_.size()) parts_[place - 1] = values;
}

plan::Estimates LibraryColumns::estimates(std::size_t begin, std::size_t end,
                                          std::span<const double> history,
                                          std::size_t stride) const {
  const double terms =
      settings_.plan.statistic == plan::Statistic::sum ? static_cast<double>(stride) : 1;
  const Options& options = settings_.options;
  const auto latest = history.last(std::min<std::size_t>(history.size(), 1000));
  const bool has_negative = std::ranges::any_of(latest, [](double value) { return value < 0; });
  const double floor = options.floor.value_or(has_negative ? -no_limit : 0);
  const double ceiling = options.ceiling.value_or(no_limit);
  const bool has_means = asks_for_means(settings_, of_summary_);
  plan::Estimates all(end - begin);
  for (std::size_t row = begin; row < end; ++row) {
    plan::Estimate& one = all[row - begin];
    plan::Distribution& shape = one.distribution;
    one.point = points_[row];
    for (int knot = 0; knot < knot_count; ++knot) shape.knots[knot] = knots_[knot][row];
    shape.lowest = std::min({floor, terms * floor, shape.knots.front()});
    shape.highest = std::max({ceiling, terms * ceiling, shape.knots.back()});
    // The library's own choice of a point is the mean wherever it is not the median.
    shape.mean = has_means || one.point != shape.median() ? one.point : shape.mean_of_knots();
    if (actual_ != nullptr) one.actual = actual_[row];
    one.bounds.reserve(bounds_.size());
    for (const double* column : bounds_) one.bounds.push_back(column[row]);
    for (const double* column : parts_) one.parts.push_back(column != nullptr ? column[row] : 0);
  }
  return all;
}

SeriesSteps::SeriesSteps(const Settings& settings, const grid::TimedSeries& source,
                         std::size_t origin, std::span<const Factor> factors,
                         std::span<const double> multiplier, std::span<const int> periods,
                         int steps)
    : settings_(settings),
      source_(source),
      axis_(source.timeline, static_cast<std::int64_t>(origin)),
      products_(products_of(source.values.first(origin), multiplier)),
      history_(!multiplier.empty() ? products_ : source.values.first(origin)),
      factors_(factors),
      periods_(periods),
      horizon_(steps) {}

std::span<const double> SeriesSteps::residuals() const {
  if (residuals_.empty()) {
    residuals_ = plan::residuals_of(history_, plan::error_window(source_.timeline, horizon_),
                                    factors_, source_.timeline, periods_);
  }
  return residuals_;
}

void SeriesSteps::set_steps(plan::Estimates steps,
                            const std::optional<StepCorrelations>& correlations,
                            std::span<const double> multiplier) {
  steps_ = std::move(steps);
  correlations_ = correlations;
  const std::int64_t origin = axis_.origin(), partial = source_.partial.point - origin;
  if (!settings_.plan.period.empty() && !settings_.is_backtest && partial >= 0 &&
      partial < std::ssize(steps_))
    steps_[partial].start_from(source_.partial.sum, source_.partial.share);
  if (multiplier.empty()) return;
  const std::span<const int> points = source_.timeline.coming_points();
  for (std::size_t step = 0; step < steps_.size(); ++step)
    steps_[step].scale(multiplier[origin + (points.empty() ? step : points[step])]);
}

plan::Estimates SeriesSteps::estimates(std::span<const plan::Run> runs,
                                       std::optional<plan::Statistic> statistic) const {
  plan::Estimates all;
  all.reserve(runs.size());
  StepCorrelations correlations{};
  if (statistic && !steps_.empty())
    correlations = correlations_ ? *correlations_ : plan::correlations_of_level(residuals());
  const plan::Estimate nothing{0, plan::Distribution::exactly(0)};
  for (plan::Run run : runs) {
    // Any number of zeros adds as much as one.
    if (has_ended_ && run.to > 0) run.from = std::min(run.from, 0.0), run.to = 1;
    const std::span<const plan::Estimate> coming = has_ended_ ? std::span(&nothing, 1) : steps_;
    all.push_back(plan::estimate_of({history_, coming, correlations}, run, statistic));
  }
  return all;
}

std::vector<double> multiplier_of(const Series& series, const grid::TimedSeries& source,
                                  const io::Data& data, const Settings& settings) {
  const std::string& name = settings.plan.multiply;
  if (name.empty()) return {};
  const std::size_t f = coming_factor(data, name, "multiply");
  Series whole = series;
  whole.values = source.values;  // One that has ended has none of its own.
  if (series.factors[f].words.empty())
    return fill_factor(whole, f, source.values.size() + coming_points_of(whole, settings.options));
  throw MessageError(Error::Kind::usage,
                     Message("column {} holds words, and {--multiply} needs numbers", cite(name))
                         .in_file(data.name));
}

void choose_points(plan::Estimates& estimates, const Settings& settings) {
  const bool are_means = asks_for_means(settings, library_summarizes(settings));
  const bool is_asked = settings.plan.totals || settings.options.point != Point::automatic;
  if (!are_means || !is_asked) return;
  for (plan::Estimate& one : estimates) {
    one.point =
        settings.options.point == Point::median ? one.distribution.median() : one.distribution.mean;
  }
}

}  // namespace emmsp::commands
