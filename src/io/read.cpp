#include "io/read.hpp"

#include <algorithm>
#include <utility>

#include "emmsp/error.hpp"
#include "grid/assemble.hpp"
#include "grid/names.hpp"
#include "io/base/message.hpp"
#include "io/detect/totals.hpp"
#include "io/formats/input.hpp"
#include "io/pivots/pivot.hpp"
#include "io/rows/layouts.hpp"
#include "io/rows/time_rules.hpp"

namespace emmsp::io {
namespace {

ParsedFile parse_layout(const InputTable& input, const ReadSettings& settings,
                        const Wanted& wanted) {
  const Dialect dialect = input.dialect(settings);
  if (settings.options.layout == "days") return parse_day_layout(dialect, settings, wanted);
  std::optional<PlainTable> plain = flatten_pivot(dialect, settings);
  if (plain) return plain->parse(settings, wanted);
  if (settings.options.layout == "months") return parse_month_layout(dialect, settings, wanted);
  if (!settings.series_in_rows)
    return parse_column_layout(dialect, settings, wanted, input.typed_rows(settings, wanted));
  ParsedFile parsed = parse_row_layout(dialect, settings, wanted);
  // The first rows of a long table do not show that it ends with totals.
  const std::vector<std::string>& ids = parsed.columns.ids.parts[0];
  if (std::any_of(ids.end() - std::min<std::ptrdiff_t>(std::ssize(ids), 3), ids.end(),
                  may_name_total))
    plain = flatten_pivot(dialect, settings, true);
  return plain ? plain->parse(settings, wanted) : std::move(parsed);
}

ParsedFile parse_input(const InputTable& input, ReadSettings settings, const Wanted& wanted) {
  if (!settings.time_zone && settings.options.time != "none")
    settings.time_zone = input.time_zone();
  ParsedFile parsed = parse_layout(input, settings, wanted);
  check_century(parsed);
  input.describe(parsed.facts);
  return parsed;
}

std::vector<std::vector<std::string>> id_cells(const grid::Columns& columns, const Wanted& wanted) {
  const std::size_t per_id = columns.values.size();
  std::vector<std::vector<std::string>> cells;
  for (std::size_t position = 0; position < columns.ids.size() * per_id; ++position) {
    if (!wanted(position)) continue;
    cells.emplace_back();
    for (const auto& part : columns.ids.parts) cells.back().push_back(part[position / per_id]);
  }
  return cells;
}

Data read_input(const InputTable& input, const ReadSettings& settings, const Wanted& wanted) {
  ParsedFile parsed = parse_input(input, settings, wanted);
  const std::size_t per_id = parsed.columns.values.size();
  const auto fault = [&](std::size_t position) {
    return parsed.faults.find(position / per_id, position % per_id, per_id);
  };
  std::vector<std::vector<std::string>> cells;
  if (settings.options.keeps_id_cells) cells = id_cells(parsed.columns, wanted);
  Data data{grid::assemble(std::move(parsed.columns), parsed.options, parsed.coverage,
                           settings.resources.threads, {wanted, fault}),
            input.name(), std::move(parsed.facts), std::move(parsed.id_columns), std::move(cells)};
  data.time_column = std::move(parsed.time_column);
  data.factor_roles = std::move(parsed.factor_roles);
  data.notes.insert(data.notes.begin(), parsed.notes.begin(), parsed.notes.end());
  describe_series(data);
  return data;
}

bool every_series(std::size_t /*position*/) { return true; }

void add_uncut(const InputTable& input, ReadOptions options, const ReadResources& resources,
               Data& data) try {
  options.cutoff.clear();
  data.uncut = std::make_shared<const Data>(
      read_input(input, ReadSettings(options, resources), every_series));
} catch (const Error& error) {
  if (error.kind() != Error::Kind::data) throw;
  data.notes.emplace_back(
      "the report leaves out what came after the cutoff, which is unreadable: {}",
      message_of(error));
}

}  // namespace

void describe_series(Data& data) {
  std::size_t points = 0, gaps = 0;
  std::vector<std::string> frequencies;
  std::optional<calendar::Frequency> previous;
  for (const grid::TimedSeries& series : data.series) {
    if (!series.error.empty()) continue;
    points += series.values.size();
    gaps += series.gaps;
    if (frequencies.size() > 10 || previous == series.timeline.frequency()) continue;
    previous = series.timeline.frequency();
    const std::string frequency = calendar::describe(*previous);
    if (std::find(frequencies.begin(), frequencies.end(), frequency) == frequencies.end())
      frequencies.push_back(frequency);
  }
  data.facts.push_back({"series", std::to_string(data.series.size())});
  data.facts.push_back({"points", std::to_string(points)});
  data.facts.push_back({"missing points", std::to_string(gaps)});
  data.facts.push_back({"frequency", list_of(frequencies)});
  if (data.series.size() == 1 && points > 0) {
    const calendar::Timeline& timeline = data.series[0].timeline;
    data.facts.push_back({"first", timeline.format(0)});
    data.facts.push_back({"last", timeline.format(static_cast<std::int64_t>(points) - 1)});
  }
}

Data read(const std::string& path, const ReadOptions& options, const ReadResources& resources) {
  const ReadSettings settings(options, resources);
  const InputTable input(path, settings);
  Data data = read_input(input, settings, every_series);
  if (options.keeps_uncut && !options.cutoff.empty()) add_uncut(input, options, resources, data);
  return data;
}

Data read_bytes(std::string name, std::string bytes, const ReadOptions& options,
                const ReadResources& resources) {
  const ReadSettings settings(options, resources);
  return read_input(InputTable(std::move(name), std::move(bytes), settings), settings,
                    every_series);
}

std::vector<Listing> survey(const std::string& path, const ReadOptions& options,
                            const ReadResources& resources) {
  const ReadSettings settings(options, resources);
  const InputTable input(path, settings);
  const ParsedFile parsed = parse_input(input, settings, [](std::size_t) { return false; });
  const std::size_t per_id = parsed.columns.values.size();
  std::vector<Listing> listings;
  for (std::string& name : grid::series_names(parsed.columns.ids, parsed.columns.values))
    listings.push_back({std::move(name), parsed.rows_of_id[listings.size() / per_id],
                        !parsed.columns.ids.parts.empty()});
  return listings;
}

Data read_chosen(const std::string& path, const ReadOptions& options,
                 const std::vector<std::size_t>& chosen, const ReadResources& resources) {
  const ReadSettings settings(options, resources);
  const InputTable input(path, settings);
  return read_input(input, settings, [&](std::size_t position) {
    return std::binary_search(chosen.begin(), chosen.end(), position);
  });
}

}  // namespace emmsp::io
