// The files that a command reads besides its input: those of --holidays and --future.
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

/// Fills in the events, the future and the columns that it offers. Returns the files' notes.
std::vector<Message> read_side_files(Settings& settings);

/// These stand for the options in a batch's manifest. They hash the events and rows as they were
/// read, so a file may move, and a change between reading and hashing cannot be missed.
std::vector<std::string> holidays_digest(const Settings& settings);
std::string future_digest(const Settings& settings);

}  // namespace emmsp::commands
