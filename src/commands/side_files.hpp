// The files that a command reads besides its input: holidays, coming values, scenarios and budgets.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "commands/settings.hpp"

namespace emmsp::commands {

/// Sorts the words of --holidays into codes and files. An unknown code is a usage error.
void parse_holidays(const std::vector<std::string>& words, Settings& settings);

/// Each side file's flag and path.
std::vector<std::pair<std::string, std::string>> side_files(const Settings& settings);

/// Reads them into `settings`, and tells the input's reader what they and the plan need of it.
/// Returns the files' notes.
std::vector<Message> read_side_files(Settings& settings);

/// These stand for the options in a batch's manifest. They hash the events and rows as they were
/// read, so a file may move, and a change between reading and hashing cannot be missed.
std::vector<std::string> holidays_digest(const Settings& settings);
std::string future_digest(const Settings& settings);
std::vector<std::string> scenarios_digest(const Settings& settings);
std::string threshold_digest(const std::optional<Threshold>& threshold);

}  // namespace emmsp::commands
