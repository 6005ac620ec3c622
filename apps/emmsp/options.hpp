// The options that several commands share. Each refers to the settings it was given, which must
// outlive the parsing.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commands/commands.hpp"
#include "common/program.hpp"

namespace emmsp::app {

/// --value, --time and the other flags that say how to read a file.
void add_input_options(CLI::App& command, io::ReadOptions& read);

/// --horizon, --model and the other flags that say how to forecast.
void add_model_options(CLI::App& command, commands::Settings& settings);

/// --origins and --stride.
void add_origin_options(CLI::App& command, Origins& origins);

/// -q and --verbose. Add them after --config, so that the command line's choice comes last.
void add_verbosity_options(CLI::App& command);

/// --title and --unit, unlisted. A command without a report takes them too, so that one config
/// file serves every command.
void add_caption_options(CLI::App& command, commands::Caption& caption);

/// --report, and the listing of --title and --unit. It follows add_file_options.
void add_page_options(CLI::App& command, commands::Command& job);

/// FILE, --config, and the model, input, output and resource options.
void add_file_options(Program& program, CLI::App& command, commands::Command& job);

/// A whole number from 1 up.
CLI::Option* add_count(CLI::App& command, const std::string& flags, int& target,
                       const std::string& description);

/// Words that are joined by commas or given by repeating the flag.
CLI::Option* add_list(CLI::App& command, const std::string& flag,
                      const std::function<void(const std::vector<std::string>&)>& store,
                      const std::string& description);

inline int exit_status(std::size_t failed_series) {
  return failed_series == 0 ? done : some_series_failed;
}

}  // namespace emmsp::app
