#include "python/frame.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/words.hpp"
#include "emmsp/error.hpp"
#include "grid/make_panel.hpp"
#include "io/detect/date_order.hpp"
#include "io/rows/time_rules.hpp"
#include "python/request.hpp"

namespace emmsp::python {
namespace {

using calendar::Zone;

Zone zone_of(std::int16_t minutes) {
  return minutes == no_offset ? Zone{} : Zone{Zone::Kind::offset, minutes};
}

grid::Columns columns_of(const Frame& frame) {
  grid::Columns columns;
  columns.ids = frame.ids;
  columns.id_of_row.assign(frame.id_of_row.begin(), frame.id_of_row.end());
  columns.times.assign(frame.times.begin(), frame.times.end());
  columns.times_are_numbers = frame.times_are_numbers;
  columns.zones.resize(frame.offsets.size());
  std::ranges::transform(frame.offsets, columns.zones.begin(), zone_of);
  for (const auto& [name, rows] : frame.values)
    columns.values.push_back({name, {rows.begin(), rows.end()}});
  for (const auto& [name, rows] : frame.factors)
    columns.factors.push_back({name, {rows.begin(), rows.end()}});
  return columns;
}

grid::Options grid_options(const Frame& frame, const io::ReadOptions& options) {
  constexpr std::size_t sampled_rows = 2000;  // As many as the reader samples from a file.
  std::vector<calendar::Time> sample(
      frame.times_are_numbers ? 0 : std::min(frame.times.size(), sampled_rows));
  for (std::size_t row = 0; row < sample.size(); ++row) {
    sample[row].local = frame.times[row];
    if (!frame.offsets.empty()) sample[row].zone = zone_of(frame.offsets[row]);
  }
  io::ParsedFile rules;
  rules.options.vocabulary = {
      .source = frame.name, .table_noun = "frame", .spell = as_argument, .id_advice = [] {
        return as_argument("id", "");
      }};
  const io::Settings settings(options);
  io::set_time_rules(sample, settings.date_order.value_or(calendar::DateOrder::ymd), settings,
                     rules);
  return std::move(rules.options);
}

std::vector<std::string> cells_of(const grid::Ids& ids, std::size_t id) {
  std::vector<std::string> cells;
  cells.reserve(ids.parts.size());
  for (const std::vector<std::string>& part : ids.parts) cells.push_back(part[id]);
  return cells;
}

void add_uncut(const Frame& frame, io::ReadOptions options, io::Data& data) try {
  options.cutoff.clear();
  data.uncut = std::make_shared<const io::Data>(series_of(frame, options));
} catch (const Error& error) {
  if (error.kind() != Error::Kind::data) throw;
  data.notes.push_back(std::string("the report leaves out what came after the cutoff: ") +
                       error.what());
}

}  // namespace

io::Data series_of(const Frame& frame, const io::ReadOptions& options) {
  io::Data data;
  static_cast<grid::TimedPanel&>(data) =
      grid::make_panel(columns_of(frame), grid_options(frame, options));
  data.name = frame.name;
  data.id_columns = frame.id_columns;
  const std::size_t per_id = data.series.size() / frame.ids.size();
  for (std::size_t i = 0; !options.future_columns.empty() && i < data.series.size(); ++i)
    data.id_cells.push_back(cells_of(frame.ids, i / per_id));
  if (options.keeps_uncut && !options.cutoff.empty()) add_uncut(frame, options, data);
  return data;
}

io::Future future_of(const Frame& frame) {
  io::Future future;
  future.name = frame.name;
  future.has_header = true;
  future.id_columns = frame.id_columns;
  grid::Columns& columns = future.columns = columns_of(frame);
  columns.row_numbers.resize(columns.values.at(0).rows.size());
  std::iota(columns.row_numbers.begin(), columns.row_numbers.end(), 1);
  io::group_rows(future);
  return future;
}

Times parse_times(const std::vector<std::string>& cells, const std::string& date_order,
                  const std::string& name) {
  io::ReadOptions options;
  options.date_order = date_order;
  std::optional<calendar::DateOrder> order = io::Settings(options).date_order;
  if (!order) {
    io::DateOrderVote vote;
    for (const std::string& cell : cells) vote.add(trim(cell), "", 0);
    order = vote.matters() ? vote.decide(name) : calendar::DateOrder::dmy;
  }
  Times times;
  for (const std::string& cell : cells) {
    const std::optional<calendar::Time> time = calendar::parse_time(trim(cell), *order);
    if (!time) break;
    times.add(time->local, time->zone);
  }
  return times;
}

}  // namespace emmsp::python
