#include "commands/reports/responses.hpp"

#include <algorithm>
#include <deque>

#include "commands/reports/statistics.hpp"
#include "commands/series_view.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

constexpr std::size_t most_responses = 8;
constexpr int points_on_curve = 7;
/// A run costs about as much as its series' points and its fits for each step.
constexpr std::size_t most_work = 7'000'000;

/// The standard deviation to one digit. NaN if the factor has never changed.
double usual_change_of(std::span<const double> past) {
  const double deviation = deviation_of_real({past.begin(), past.end()});
  const double unit = std::pow(10.0, std::floor(std::log10(deviation)));
  return deviation > 1e-9 * std::abs(past.back()) ? std::round(deviation / unit) * unit : NAN;
}

/// Copies of a series, each with one factor's coming values moved.
class MovedSeries {
 public:
  explicit MovedSeries(const Series& series) : series_(series) {}

  /// The moved values stay within `limits`. Gives their mean.
  double add(std::size_t f, const std::vector<double>& factor, double by,
             std::pair<double, double> limits = {-INFINITY, INFINITY}) {
    std::vector<double>& values = values_.emplace_back(factor);
    const std::size_t origin = series_.values.size();
    const std::span own = series_.factors[f].values;
    // The past keeps its gaps, so that only the coming values differ.
    std::copy_n(own.begin(), std::min(origin, own.size()), values.begin());
    for (double& value : std::span(values).subspan(origin))
      value = std::clamp(value + by, std::min(value, limits.first), std::max(value, limits.second));
    all.emplace_back(series_).factors[f].values = values;
    return mean_of_real(std::span(values).subspan(origin));
  }

  std::vector<Series> all;

 private:
  const Series& series_;
  std::deque<std::vector<double>> values_;
};

}  // namespace

std::vector<pages::FactorResponse> factor_responses(const Series& series, Options options,
                                                    const pages::SeriesDetail& detail,
                                                    std::size_t curves) {
  const std::size_t origin = series.values.size(), points = coming_points_of(series, options);
  const std::size_t runs = std::max<std::size_t>(most_work / (origin + 1500 * points), 2);
  std::vector<pages::FactorResponse> responses;
  MovedSeries moved(series);
  for (const Cause& cause : detail.causes) {
    if (cause.kind != Cause::Kind::factor || cause.on != cause.off) continue;
    const Factor& factor = series.factors.at(cause.factor);
    if (factor.is_past || !factor.words.empty()) continue;
    const std::vector<double> values = fill_factor(series, cause.factor, origin + points);
    std::vector<double> past(values.begin(), values.end() - static_cast<std::ptrdiff_t>(points));
    std::erase_if(past, [](double value) { return std::isnan(value); });
    const double change = past.empty() ? NAN : usual_change_of(past);
    if (std::isnan(change) || responses.size() == most_responses || moved.all.size() >= runs)
      continue;
    pages::FactorResponse& response =
        responses.emplace_back(pages::FactorResponse{cause.factor, change});
    moved.add(cause.factor, values, change);
    if (responses.size() > curves || moved.all.size() + points_on_curve > runs) continue;
    std::ranges::sort(past);
    const std::size_t rare = past.size() / 50;
    const double mean = mean_of_real(std::span(values).last(points));
    const double low = std::min(past[rare], mean),
                 high = std::max(past[past.size() - 1 - rare], mean);
    for (int point = 0; point < points_on_curve && low < high; ++point) {
      const double by = low + (high - low) * point / (points_on_curve - 1) - mean;
      response.factor_means.push_back(
          moved.add(cause.factor, values, by, {past.front(), past.back()}));
    }
  }
  if (responses.empty()) return responses;
  options.levels.clear();
  const std::vector<Forecast> forecasts = forecast(moved.all, options);
  auto next = forecasts.begin();
  for (pages::FactorResponse& response : responses) {
    response.effect = mean_of_real(next++->values) - mean_of_real(detail.steps.values);
    for (std::size_t point = 0; point < response.factor_means.size(); ++point)
      response.forecast_means.push_back(mean_of_real(next++->values));
  }
  return responses;
}

}  // namespace emmsp::commands
