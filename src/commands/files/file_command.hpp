// A verb as the emmsp program runs it, from a file's name to its outputs.
#pragma once

#include <cstddef>
#include <string>

#include "commands/runner.hpp"
#include "report/destination.hpp"

namespace emmsp::commands {

struct FileCommand {
  std::string input;  ///< A path, or "-".
  Settings settings;
  report::Destination destination;
  std::string predictions;  ///< A path for a backtest's, or empty.
  std::string config;       ///< The path of --config, which no output may replace.
};

/// Returns how many series failed, and throws Error if nothing could be done. No output takes its
/// name unless all are whole.
std::size_t run_on_file(const Verb& verb, const FileCommand& command);

void run_info(const report::Destination& destination);

}  // namespace emmsp::commands
