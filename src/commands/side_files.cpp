#include "commands/side_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <sstream>

#include "calendar/holidays.hpp"
#include "commands/hash.hpp"
#include "core/wording.hpp"
#include "io/base/message.hpp"
#include "io/side/events.hpp"
#include "io/side/future.hpp"

namespace emmsp::commands {
namespace {

/// A mistyped code should be answered with the nearest code, and a mistyped path as a missing file.
bool is_meant_as_file(const std::string& word) {
  std::error_code ignored;
  return !calendar::is_holiday_code(word) &&
         (word == "-" || word.find_first_of("./") != std::string::npos ||
          std::filesystem::exists(word, ignored));
}

/// Calls `visit(flag, table)` on the files of the scenarios and the thresholds.
void for_each_table(auto& plan, const auto& visit) {
  for (auto& scenario : plan.scenarios) {
    for (auto& change : scenario.changes) {
      if (change.operation == 0) visit("--scenario", change.file);
    }
  }
  if (plan.above && !plan.above->file.path.empty()) visit("--above", plan.above->file);
  if (plan.below && !plan.below->file.path.empty()) visit("--below", plan.below->file);
}

std::shared_ptr<const io::Future> read_rows(const std::string& path, const Settings& settings,
                                            io::SideFile side, std::vector<Message>& notes) {
  const auto frame = settings.frames.find(path);
  if (frame != settings.frames.end()) return frame->second;
  auto rows = std::make_shared<const io::Future>(io::read_future(path, settings.read, side));
  notes.insert(notes.end(), rows->notes.begin(), rows->notes.end());
  return rows;
}

/// Makes quarters and years of --freq begin as --year-start says.
void anchor_frequency(Settings& settings) {
  constexpr std::string_view months = "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC";
  const auto step = calendar::parse_frequency(settings.read.freq);
  if (settings.plan.year_start == 0 || !step || step->unit != calendar::Frequency::Unit::months ||
      step->count % 3 != 0)
    return;
  settings.read.freq =
      fmt::format("{}S-{}", abbreviate(*step),
                  months.substr(3 * static_cast<std::size_t>(settings.plan.year_start - 1), 3));
}

std::string digest_of(const io::Future& future) {
  const grid::Columns& columns = future.columns;
  Hasher hasher, words;
  for (const grid::NumberColumn& column : columns.values) hasher.add(column.name + '\n');
  for (const auto& [id, group] : future.groups) {
    for (const std::string& cell : id) hasher.add(cell + '\n');
    for (const std::size_t row : group.rows) {
      std::string text = columns.times.empty() ? "" : std::to_string(columns.times[row]);
      if (!columns.zones.empty()) text += fmt::format("{:+}", columns.zones[row].minutes);
      for (const grid::NumberColumn& column : columns.values)
        text += fmt::format(" {:.17g}", column.rows[row]);
      hasher.add(text + '\n');
      for (const grid::NumberColumn& column : columns.factors) {
        const double index = column.rows[row];
        words.add((std::isnan(index) ? "" : column.words[static_cast<std::size_t>(index)]) + '\n');
      }
    }
  }
  return fmt::format(
      "{} with hash {}{}", count_of(columns.values[0].rows.size(), "row"), hash_text(hasher.hash()),
      columns.factors.empty() ? "" : ", and words with hash " + hash_text(words.hash()));
}

}  // namespace

void parse_holidays(const std::vector<std::string>& words, Settings& settings) {
  if (words.size() == 1 && words[0] == "none") return;
  std::vector<std::string>& codes = settings.options.holidays;
  for (const std::string& word : words) {
    if (is_meant_as_file(word)) {
      settings.event_files.push_back(word);
      continue;
    }
    std::istringstream list(word + ',');
    for (std::string code; std::getline(list, code, ',');)
      codes.push_back(calendar::require_holiday_code(code));
  }
}

std::vector<std::pair<std::string, std::string>> side_files(const Settings& settings) {
  std::vector<std::pair<std::string, std::string>> files;
  for (const std::string& path : settings.event_files) files.emplace_back("--holidays", path);
  if (!settings.future_file.empty()) files.emplace_back("--future", settings.future_file);
  for_each_table(settings.plan, [&](const char* flag, const SideTable& table) {
    files.emplace_back(flag, table.path);
  });
  return files;
}

std::vector<Message> read_side_files(Settings& settings) {
  std::vector<Message> notes;
  for (const std::string& path : settings.event_files) {
    const io::EventList list = io::read_events(path, settings.read);
    settings.options.events.insert(settings.options.events.end(), list.events.begin(),
                                   list.events.end());
    notes.insert(notes.end(), list.notes.begin(), list.notes.end());
  }
  for_each_table(settings.plan, [&](std::string_view flag, SideTable& table) {
    const auto side = flag == "--scenario" ? io::SideFile::factors : io::SideFile::budget;
    table.rows = read_rows(table.path, settings, side, notes);
  });
  anchor_frequency(settings);
  settings.read.keeps_id_cells = settings.needs_survey();
  if (settings.future_file.empty()) return notes;
  if (settings.read.layout == "rows") {
    throw MessageError(Error::Kind::usage, "{--layout rows} has no factors; leave out {--future}");
  }
  const auto future = settings.future =
      read_rows(settings.future_file, settings, io::SideFile::factors, notes);
  const io::ReadOptions& read = settings.read;
  future->offer_columns(settings.read);
  if (read.exog.empty() && read.future_columns.empty() && read.future_word_columns.empty()) {
    io::refuse(future->name, 0,
               "no column holds numbers or words; add the factors' coming values, or name the "
               "factors with {--exog}");
  }
  return notes;
}

std::vector<std::string> holidays_digest(const Settings& settings) {
  const Options& options = settings.options;
  std::vector<std::string> items = options.holidays;
  if (options.events.empty()) return items;
  Hasher hasher;
  for (const Event& event : options.events)
    hasher.add(fmt::format("{} {}\n", event.day.time_since_epoch().count(), event.name));
  items.push_back(fmt::format("{} with hash {}", count_of(options.events.size(), "event"),
                              hash_text(hasher.hash())));
  return items;
}

std::string future_digest(const Settings& settings) {
  return settings.future ? digest_of(*settings.future) : "";
}

std::vector<std::string> scenarios_digest(const Settings& settings) {
  std::vector<std::string> items;
  for (const Scenario& scenario : settings.plan.scenarios) {
    for (const ScenarioChange& change : scenario.changes) {
      items.push_back(scenario.name + ':' +
                      (change.file.rows ? digest_of(*change.file.rows)
                                        : change.column + change.operation + change.value));
    }
  }
  return items;
}

std::string threshold_digest(const std::optional<Threshold>& threshold) {
  if (!threshold) return "";
  return threshold->file.rows ? digest_of(*threshold->file.rows)
                              : fmt::format("{}", threshold->number);
}

}  // namespace emmsp::commands
