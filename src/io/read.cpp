#include "io/read.hpp"

#include <algorithm>
#include <utility>

#include "emmsp/error.hpp"
#include "grid/assemble.hpp"
#include "grid/names.hpp"
#include "io/detect/dialect.hpp"
#include "io/facts.hpp"
#include "io/rows/layouts.hpp"
#include "io/text/source.hpp"

namespace emmsp::io {
namespace {

ParsedFile parse_source(Source& source, const Settings& settings, const Wanted& wanted) {
  const Dialect dialect = detect_dialect(source, settings);
  if (settings.options.layout == "months") return parse_month_layout(dialect, settings, wanted);
  return settings.series_in_rows ? parse_row_layout(dialect, settings, wanted)
                                 : parse_column_layout(dialect, settings, wanted);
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

Data read_source(Source& source, const Settings& settings, const Wanted& wanted) {
  ParsedFile parsed = parse_source(source, settings, wanted);
  const std::size_t per_id = parsed.columns.values.size();
  const auto fault = [&](std::size_t position) {
    return parsed.faults.find(position / per_id, position % per_id, per_id);
  };
  std::vector<std::vector<std::string>> cells;
  if (!settings.options.future_columns.empty()) cells = id_cells(parsed.columns, wanted);
  Data data{grid::assemble(std::move(parsed.columns), parsed.options, parsed.coverage,
                           settings.effort.threads, {wanted, fault}),
            source.name(), std::move(parsed.facts), std::move(parsed.id_columns), std::move(cells)};
  data.time_column = std::move(parsed.time_column);
  data.notes.insert(data.notes.begin(), parsed.notes.begin(), parsed.notes.end());
  describe_series(data);
  return data;
}

bool every_series(std::size_t /*position*/) { return true; }

void add_uncut(Source& source, ReadOptions options, const Effort& effort, Data& data) try {
  options.cutoff.clear();
  data.uncut =
      std::make_shared<const Data>(read_source(source, Settings(options, effort), every_series));
} catch (const Error& error) {
  if (error.kind() != Error::Kind::data) throw;
  data.notes.emplace_back(
      "the report leaves out what came after the cutoff, which is unreadable: {}",
      message_of(error));
}

}  // namespace

Data read(const std::string& path, const ReadOptions& options, const Effort& effort) {
  const Settings settings(options, effort);
  Source source(path);
  Data data = read_source(source, settings, every_series);
  if (options.keeps_uncut && !options.cutoff.empty()) add_uncut(source, options, effort, data);
  return data;
}

Data read_bytes(std::string name, std::string bytes, const ReadOptions& options,
                const Effort& effort) {
  Source source(std::move(name), std::move(bytes));
  return read_source(source, Settings(options, effort), every_series);
}

std::vector<Listing> survey(const std::string& path, const ReadOptions& options,
                            const Effort& effort) {
  const Settings settings(options, effort);
  Source source(path);
  const ParsedFile parsed = parse_source(source, settings, [](std::size_t) { return false; });
  const std::size_t per_id = parsed.columns.values.size();
  std::vector<Listing> listings;
  for (std::string& name : grid::series_names(parsed.columns.ids, parsed.columns.values))
    listings.push_back({std::move(name), parsed.rows_of_id[listings.size() / per_id],
                        !parsed.columns.ids.parts.empty()});
  return listings;
}

Data read_chosen(const std::string& path, const ReadOptions& options,
                 const std::vector<std::size_t>& chosen, const Effort& effort) {
  const Settings settings(options, effort);
  Source source(path);
  return read_source(source, settings, [&](std::size_t position) {
    return std::binary_search(chosen.begin(), chosen.end(), position);
  });
}

}  // namespace emmsp::io
