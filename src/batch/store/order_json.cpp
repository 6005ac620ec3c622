#include "batch/store/order_json.hpp"

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <vector>

#include "batch/hash.hpp"
#include "commands/dataset.hpp"
#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "io/side/future.hpp"

namespace emmsp::batch {
namespace {

/// The codes, and a hash that stands for the events wherever their files lie.
std::vector<std::string> holidays_json(const Options& options) {
  std::vector<std::string> items = options.holidays;
  if (options.events.empty()) return items;
  Hasher hasher;
  for (const Event& event : options.events)
    hasher.add(fmt::format("{} {}\n", event.day.time_since_epoch().count(), event.name));
  items.push_back(fmt::format("{} with hash {}", count_of(options.events.size(), "event"),
                              hash_text(hasher.hash())));
  return items;
}

/// Hashes the rows as they were read, so that it cannot miss a change to the file in between.
std::string future_json(const io::Future& future) {
  const grid::Columns& columns = future.columns;
  Hasher hasher;
  for (const grid::NumberColumn& column : columns.values) hasher.add(column.name + '\n');
  for (const auto& [id, group] : future.groups) {
    for (const std::string& cell : id) hasher.add(cell + '\n');
    for (const std::size_t row : group.rows) {
      std::string text = columns.times.empty() ? "" : std::to_string(columns.times[row]);
      if (!columns.zones.empty()) text += fmt::format("{:+}", columns.zones[row].minutes);
      for (const grid::NumberColumn& column : columns.values)
        text += fmt::format(" {:.17g}", column.rows[row]);
      hasher.add(text + '\n');
    }
  }
  return fmt::format("{} with hash {}", count_of(columns.values[0].rows.size(), "row"),
                     hash_text(hasher.hash()));
}

}  // namespace

Json options_json(const Settings& settings) {
  const Options& options = settings.options;
  const io::ReadOptions& read = settings.read;
  Json json = {{"model", model_name(options.model)}, {"level", options.levels}};
  const auto add = [&json]<class Value>(const char* flag, const Value& value) {
    if (value != Value{}) json[flag] = value;
  };
  add("horizon", options.horizon);
  if (settings.horizon_length) json["horizon"] = calendar::abbreviate(*settings.horizon_length);
  add("window", options.window);
  add("step", options.step);
  add("neighbors", options.neighbors);
  if (settings.periods) json["period"] = commands::periods_text(*settings.periods);
  if (options.floor)
    json["floor"] = std::isinf(*options.floor) ? Json("none") : Json(*options.floor);
  add("quantiles", options.quantiles);
  if (options.point != Point::automatic)
    json["point"] = options.point == Point::mean ? "mean" : "median";
  if (options.ceiling) json["ceiling"] = *options.ceiling;
  if (!options.learn_dates) json["calendar"] = "none";
  if (options.summary) {
    json["summarize"] =
        fmt::format("{}:{}", commands::statistic_name(options.summary->statistic),
                    settings.summary_length ? calendar::abbreviate(*settings.summary_length)
                                            : std::to_string(options.summary->step));
  }
  if (!options.repair_outliers) json["outliers"] = "keep";
  add("value", read.values);
  add("time", read.time);
  add("id", read.id);
  add("exog", read.exog);
  add("holidays", holidays_json(options));
  if (settings.future) json["future"] = future_json(*settings.future);
  add("cutoff", read.cutoff);
  add("layout", read.layout);
  add("na", read.na);
  add("date-order", read.date_order);
  add("sep", read.sep);
  add("decimal", read.decimal);
  add("encoding", read.encoding);
  add("freq", read.freq);
  add("agg", read.agg);
  add("fill", read.fill);
  add("closed", read.closed);
  add("tz", read.tz);
  // Only with a zone do 48 hours differ from two days.
  if (settings.horizon_length && settings.horizon_is_elapsed && !read.tz.empty())
    json["horizon"] = json["horizon"].get<std::string>() + " elapsed";
  add("prefix-ids", settings.prefixes_all_ids);
  if (!settings.is_backtest) return json;
  const Origins& origins = settings.backtest.origins;
  json["backtest"] = true;
  add("origins", origins.count);
  if (origins.all) json["origins"] = "all";
  add("stride", origins.stride);
  if (!settings.backtest.baselines) json["baselines"] = "none";
  for (const commands::ExtraScore& score : settings.scores) json["scores"].push_back(score.name);
  return json;
}

Json input_json(const Input& input) {
  std::uint64_t ids = 0;
  for (const SeriesEntry& series : input.series) ids = hash_of(hash_text(series.id_hash), ids);
  return {{"name", input.name},
          {"bytes", input.bytes},
          {"xxh64", hash_text(input.hash)},
          {"series", input.series.size()},
          {"ids", hash_text(ids)}};
}

}  // namespace emmsp::batch
