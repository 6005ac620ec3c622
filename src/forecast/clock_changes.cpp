#include "forecast/clock_changes.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/limits.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/series/option_checks.hpp"

namespace emmsp::forecasting {
namespace {

std::vector<std::vector<double>*> columns_of(PanelForecast& all, bool with_parts) {
  std::vector<std::vector<double>*> columns{&all.values};
  for (Interval& interval : all.intervals)
    columns.insert(columns.end(), {&interval.lower, &interval.upper});
  for (Quantile& quantile : all.quantiles) columns.push_back(&quantile.values);
  for (Part& part : all.parts) {
    if (with_parts) columns.push_back(&part.values);
  }
  return columns;
}

/// The same series, to be forecast through the last point that it lists.
Series by_points(Series series) {
  if (series.coming_points.empty()) return series;
  const auto [least, most] = std::ranges::minmax(series.coming_points);
  if (least < 0 || most > limits::points)
    refuse("a coming point is out of range: count them from 0");
  series.horizon = most + 1;
  series.coming_points = {};
  return series;
}

/// A run's sum or mean has counted each point once. This takes out the skipped points, and adds the
/// repeated ones again. The bounds move with the value, since one hour barely changes their spread.
void recount_runs(const Series& series, std::size_t i, std::span<const double> points,
                  Summary::Statistic statistic, PanelForecast& all) {
  std::vector<int> passes(points.size());
  for (const int point : series.coming_points) ++passes[point];
  const std::size_t stride = all.strides[i];
  for (std::size_t first = 0; first < points.size(); first += stride) {
    const std::size_t end = std::min(first + stride, points.size());
    double extra = 0, steps = 0;
    for (std::size_t point = first; point < end; ++point) {
      extra += (passes[point] - 1) * points[point];
      steps += passes[point];
    }
    const bool is_mean = statistic == Summary::Statistic::mean;
    const bool has_no_negative = std::ranges::min(points.subspan(first, end - first)) >= 0;
    const std::size_t row = all.offsets[i] + first / stride;
    const double point = all.values[row];
    for (std::vector<double>* column : columns_of(all, false)) {
      double& value = (*column)[row];
      const double recounted =
          is_mean ? value + (extra - value * (steps - (end - first))) / std::max(steps, 1.0)
                  : value + extra;
      value = has_no_negative && value >= 0 ? std::max(recounted, 0.0) : recounted;
    }
    if (!all.parts.empty()) all.parts.front().values[row] += all.values[row] - point;
  }
}

void recount_summaries(std::span<const Series> series, std::span<const Series> on_points,
                       Options options, PanelForecast& all) {
  if (!options.summary || options.summary->statistic == Summary::Statistic::max) return;
  std::vector<std::size_t> indices;
  std::vector<Series> changed;
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (series[i].coming_points.empty() || !is_summarized(series[i], options)) continue;
    indices.push_back(i);
    changed.push_back(on_points[i]);
  }
  const Summary::Statistic statistic = options.summary->statistic;
  options.summary.reset();
  options.progress = nullptr;
  const std::vector<Forecast> steps = forecast(changed, options);
  for (std::size_t k = 0; k < indices.size(); ++k) {
    const std::size_t i = indices[k];
    if (all.offsets[i] < all.offsets[i + 1])
      recount_runs(series[i], i, steps[k].values, statistic, all);
  }
}

void list_steps(std::span<const Series> series, const Options& options, PanelForecast& all) {
  std::vector<std::size_t> sources;
  std::vector<std::size_t> offsets{0};
  for (std::size_t i = 0; i < series.size(); ++i) {
    const std::span<const int> points = series[i].coming_points;
    const std::size_t first = all.offsets[i], end = all.offsets[i + 1];
    if (first < end && !points.empty()) all.horizons[i] = static_cast<int>(points.size());
    if (first == end || points.empty() || is_summarized(series[i], options)) {
      for (std::size_t source = first; source < end; ++source) sources.push_back(source);
    } else {
      for (const int point : points) sources.push_back(first + point);
    }
    offsets.push_back(sources.size());
  }
  all.offsets = std::move(offsets);
  for (std::vector<double>* column : columns_of(all, true)) {
    const std::vector<double> by_point = std::exchange(*column, {});
    for (const std::size_t source : sources) column->push_back(by_point[source]);
  }
}

}  // namespace

bool has_coming_points(std::span<const Series> series) {
  return std::ranges::any_of(series, [](const Series& one) { return !one.coming_points.empty(); });
}

bool is_summarized(const Series& series, const Options& options) {
  return options.summary &&
         (series.summary_step != 0 ? series.summary_step : options.summary->step) != 1;
}

PanelForecast forecast_over_clock_changes(std::span<const Series> series, const Options& options) {
  std::vector<Series> on_points(series.size());
  std::ranges::transform(series, on_points.begin(), by_points);
  PanelForecast all = forecast_panel(on_points, options);
  recount_summaries(series, on_points, options, all);
  list_steps(series, options, all);
  return all;
}

}  // namespace emmsp::forecasting
