// Which series a page adds up when the command has no totals of its own.
#include <algorithm>
#include <array>
#include <map>

#include "commands/reports/reports.hpp"
#include "emmsp/emmsp.hpp"
#include "plan/input_totals.hpp"

namespace emmsp::commands {
namespace {

using Ending = std::array<std::int64_t, 7>;

// The weekly period tells apart series that are closed at different times.
Ending ending_of(const grid::TimedSeries& series, int horizon) {
  const calendar::Timeline& timeline = series.timeline;
  const std::int64_t end = std::ssize(series.values);
  const std::vector<int> periods = timeline.seasons().periods;
  return {static_cast<std::int64_t>(timeline.frequency().unit),
          timeline.frequency().count,
          timeline.local_time(end - 1),
          timeline.local_time(end),
          timeline.zone_at(end).minutes,
          periods.empty() ? 0 : periods.back(),
          horizon};
}

std::vector<std::size_t> find_aligned(const Dataset& dataset, const Options& options) {
  const io::Data& data = dataset.file();
  if (!data.id_columns.empty() && data.series_per_id > 1) return {};
  std::vector<plan::Key> keys(dataset.size());
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = key_of(data, i);
  const std::vector<std::size_t> totals =
      plan::find_input_totals(data.series, keys, std::min(keys.front().size(), plan::most_parts));
  std::map<Ending, std::vector<std::size_t>> groups;
  std::size_t usable = 0;
  for (std::size_t i = 0; i < dataset.size(); ++i) {
    if (dataset.source(i).values.empty() || std::ranges::binary_search(totals, i)) continue;
    groups[ending_of(dataset.source(i), find_horizon(dataset.series()[i], options))].push_back(i);
    ++usable;
  }
  // Of two equally large groups, the one that ends later wins.
  const auto largest = std::max_element(
      groups.rbegin(), groups.rend(),
      [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
  if (usable == 0 || largest->second.size() < 2 || 2 * largest->second.size() < usable) return {};
  return largest->second;
}

}  // namespace

std::shared_ptr<const Survey> survey_for_page(const Dataset& dataset, const Settings& settings) {
  const std::vector<std::size_t> members = find_aligned(dataset, settings.options);
  if (members.empty()) return nullptr;
  const std::size_t longest =
      std::ranges::max(members, {}, [&](std::size_t i) { return dataset.source(i).values.size(); });
  const Series& series = dataset.series()[longest];
  auto survey = std::make_shared<Survey>();
  survey->factor_names = dataset.file().factor_names;
  survey->times = times_like(dataset.source(longest));
  survey->times->periods = find_periods(series);
  survey->times->horizon = find_horizon(series, settings.options);
  survey->times->steps = series.coming_points.empty()
                             ? survey->times->horizon
                             : static_cast<int>(series.coming_points.size());
  std::vector<plan::Key> keys(dataset.size());
  for (const std::size_t i : members) keys[i] = {dataset.source(i).id};
  survey->hierarchy = plan::Hierarchy(keys, 1);
  return survey;
}

}  // namespace emmsp::commands
