#include "io/read.hpp"

#include <algorithm>
#include <utility>

#include "emmsp/error.hpp"
#include "io/detect/dialect.hpp"
#include "io/facts.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/length.hpp"
#include "io/series.hpp"
#include "io/text/source.hpp"

namespace emmsp::io {
namespace {

Scan scan_source(Source& source, const Settings& settings, const Wanted& wanted) {
  const Dialect dialect = detect_dialect(source, settings);
  return settings.series_in_rows ? scan_rows(dialect, settings, wanted)
                                 : scan_columns(dialect, settings, wanted);
}

std::string series_id(const Scan& scan, const Group& group, std::size_t slot) {
  if (group.id.empty()) return scan.value_names[slot];
  return scan.value_names.size() == 1 ? group.id : group.id + '/' + scan.value_names[slot];
}

/// The first fault found in the rows that a series is made from.
std::string scan_error(const Group& group, std::size_t slot, const GridRules& rules) {
  if (!group.error.empty()) return group.error;
  if (!group.tracks[slot].error.empty()) return group.tracks[slot].error;
  for (std::size_t factor = rules.value_columns; factor < group.tracks.size(); ++factor) {
    if (!group.tracks[factor].error.empty()) return group.tracks[factor].error;
  }
  return {};
}

Series finish_series(const Scan& scan, Group& group, std::size_t slot) {
  Series series;
  series.error = scan_error(group, slot, scan.rules);
  try {
    if (series.error.empty()) make_series(group, slot, scan.rules, series);
  } catch (const Error& error) {
    series = {};
    series.error = error.what();
  }
  series.id = series_id(scan, group, slot);
  return series;
}

Data read_source(Source& source, const Settings& settings, const Wanted& wanted) {
  Scan scan = scan_source(source, settings, wanted);
  Data data{
      source.name(), {}, scan.rules.factor_names, std::move(scan.notes), std::move(scan.facts)};
  const std::size_t per_group = scan.value_names.size();
  data.series.reserve(per_group * std::count_if(scan.groups.begin(), scan.groups.end(),
                                                [](const Group& group) { return group.wanted; }));
  std::size_t implied_points = 0;
  for (std::size_t index = 0; index < scan.groups.size(); ++index) {
    // Moved, so that its rows are released as soon as they are placed.
    Group group = std::move(scan.groups[index]);
    if (!group.wanted) continue;
    if (group.error.empty()) sort_rows(group, scan.rules);
    for (std::size_t slot = 0; slot < per_group; ++slot) {
      if (!wanted(index * per_group + slot)) continue;
      const Series& series = data.series.emplace_back(finish_series(scan, group, slot));
      implied_points += std::max(series.values.size(), group.rows) - group.rows;
      check_implied_points(implied_points, data.name);
    }
  }
  if (scan.groups.size() * per_group == 1 && !data.series.empty() &&
      !data.series[0].error.empty()) {
    throw Error(Error::Kind::data, data.series[0].error);
  }
  describe_series(data);
  return data;
}

bool every_series(std::size_t /*position*/) { return true; }

}  // namespace

Data read(const std::string& path, const ReadOptions& options) {
  const Settings settings(options);
  Source source(path);
  return read_source(source, settings, every_series);
}

Data read_bytes(std::string name, std::string bytes, const ReadOptions& options) {
  Source source(std::move(name), std::move(bytes));
  return read_source(source, Settings(options), every_series);
}

std::vector<Listing> survey(const std::string& path, const ReadOptions& options) {
  const Settings settings(options);
  Source source(path);
  const Scan scan = scan_source(source, settings, [](std::size_t) { return false; });
  std::vector<Listing> listings;
  for (const Group& group : scan.groups) {
    for (std::size_t slot = 0; slot < scan.value_names.size(); ++slot)
      listings.push_back({series_id(scan, group, slot), group.rows});
  }
  return listings;
}

Data read(const std::string& path, const ReadOptions& options,
          const std::vector<std::size_t>& chosen) {
  const Settings settings(options);
  Source source(path);
  return read_source(source, settings, [&](std::size_t position) {
    return std::binary_search(chosen.begin(), chosen.end(), position);
  });
}

}  // namespace emmsp::io
