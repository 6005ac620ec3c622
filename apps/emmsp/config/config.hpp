// Options from a TOML file.
#pragma once

#include <CLI/CLI.hpp>

namespace emmsp::app {

/// --config, which fills in the options that the command line leaves out. CLI11 takes options in
/// the order of their definition, so add this one first.
void add_config_option(CLI::App& command);

}  // namespace emmsp::app
