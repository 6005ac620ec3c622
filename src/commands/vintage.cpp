#include "commands/vintage.hpp"

#include <algorithm>
#include <cmath>

#include "commands/series_view.hpp"
#include "emmsp/error.hpp"

namespace emmsp::commands {
namespace {

/// Owns what its `series` refers to.
struct CutSeries : Vintage {
  grid::TimedSeries source;
  std::string frequency;
  std::vector<double> values;
  std::vector<std::vector<double>> factors;
};

/// A column of the whole series at some of its points.
std::vector<double> pick(std::span<const double> column,
                         std::span<const std::optional<std::size_t>> positions, double otherwise) {
  std::vector<double> picked;
  picked.reserve(positions.size());
  for (const std::optional<std::size_t> position : positions)
    picked.push_back(position && *position < column.size() ? column[*position] : otherwise);
  return picked;
}

/// Where the points of a cut grid before `end` lie on the whole one.
std::vector<std::optional<std::size_t>> same_points(const calendar::TimeGrid& whole,
                                                    const calendar::TimeGrid& cut,
                                                    std::int64_t end) {
  std::vector<std::optional<std::size_t>> positions(end);
  for (std::int64_t point = 0; point < end; ++point) {
    const calendar::Stamp stamp = cut.at(point);
    const std::int64_t position = whole.index_of(stamp);
    if (position >= 0 && whole.at(position) == stamp) positions[point] = position;
  }
  return positions;
}

void fill_in(const grid::TimedSeries& whole, const Series& series, const Settings& settings,
             calendar::Stamp last, CutSeries& cut) {
  const calendar::Timeline& timeline = cut.source.timeline;
  const std::int64_t end = timeline.grid().index_of(last) + 1;
  const bool fills_zeros = whole.earlier_grids && whole.earlier_grids->fills_zeros;
  cut.values = pick(whole.values, same_points(whole.timeline.grid(), timeline.grid(), end),
                    fills_zeros ? 0 : NAN);
  cut.source.values = cut.values;
  cut.frequency = calendar::abbreviate(timeline.frequency());
  cut.series = view_of(cut.source, cut.frequency, settings);
  cut.series.id = series.id;
  cut.series.pool = series.pool;
  count_horizon(settings, cut.source, cut.series);
  const int points = list_coming_steps(settings, cut.source, cut.series);
  const std::int64_t steps =
      cut.series.coming_points.empty() ? points : std::ssize(cut.series.coming_points);
  for (std::int64_t step = 0; step < steps; ++step)
    cut.positions.emplace_back(whole.timeline.find(timeline, end + step));
  if (series.factors.empty()) return;

  auto positions = same_points(whole.timeline.grid(), timeline.grid(), end + points);
  // Without a time zone, the coming points keep the last offset, and leave the whole one's clock.
  if (timeline.time_zone() == nullptr) std::ranges::copy(cut.positions, positions.begin() + end);
  cut.series.factors = series.factors;
  for (Factor& factor : cut.series.factors)
    factor.values = cut.factors.emplace_back(pick(factor.values, positions, NAN));
}

}  // namespace

bool may_have_vintages(const grid::TimedSeries& series) {
  return series.earlier_grids ||
         series.timeline.clocks_change_within(0, std::ssize(series.values) - 1);
}

std::shared_ptr<const Vintage> vintage_of(const grid::TimedSeries& whole, const Series& series,
                                          const Settings& settings, std::size_t origin,
                                          int horizon) {
  const calendar::Timeline& timeline = whole.timeline;
  const auto end = static_cast<std::int64_t>(origin);
  const calendar::TimeGrid* const grid =
      whole.earlier_grids ? whole.earlier_grids->before(timeline.grid(), end) : nullptr;
  if (grid == nullptr && !timeline.clocks_change_within(end - 1, end + horizon - 1)) return nullptr;
  const auto cut = std::make_shared<CutSeries>();
  const calendar::Stamp last = timeline.number(end - 1);
  // A zero that stands for a time which was closed then is no origin, so it is left without values.
  if (grid != nullptr && (grid->is_closed(last) || grid->at(grid->index_of(last)) != last))
    return cut;
  try {
    cut->source.timeline = timeline.cut(end, grid != nullptr ? *grid : timeline.grid());
    fill_in(whole, series, settings, last, *cut);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::system) throw;
    cut->series = {};
  }
  return cut;
}

std::size_t position_in_whole(const Prediction& prediction, std::size_t row) {
  const std::size_t step = row * prediction.stride;
  if (prediction.vintage == nullptr) return prediction.origin + step;
  const auto& positions = prediction.vintage->positions;
  for (std::size_t count = std::min(step + 1, positions.size()); count > 0; --count) {
    if (const auto position = positions[count - 1]) return *position;
  }
  return prediction.origin;
}

PredictionTimes::PredictionTimes(const grid::TimedSeries& whole, const Prediction& prediction)
    : series(&whole), origin(prediction.origin), stride(prediction.stride) {
  if (prediction.vintage == nullptr) return;
  series = &static_cast<const CutSeries*>(prediction.vintage)->source;
  origin = series->values.size();
}

}  // namespace emmsp::commands
