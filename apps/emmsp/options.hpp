// Makes flags of the table of options.
#pragma once

#include <string>

#include "commands/options/table.hpp"
#include "common/program.hpp"

namespace emmsp::app {

/// Lists a group's options under a heading of the help; an empty one hides them. `settings` must
/// outlive the parsing.
void add_options(CLI::App& command, commands::OptionGroup group, const std::string& heading,
                 commands::Settings& settings);

/// The options of every command on series. Add them after --config, so that the command line's
/// choices come last. --title and --unit are hidden: a command without a report takes them only so
/// that one config file serves every command.
void add_series_options(CLI::App& command, commands::Settings& settings);

}  // namespace emmsp::app
