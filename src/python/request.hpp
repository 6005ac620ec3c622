// A call's options. They arrive under their flags' names and go through the flags' own readers, so
// they mean what they do to the command.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "commands/commands.hpp"

namespace emmsp::python {

/// Each option's values, as they would be typed after its flag.
using Flags = std::map<std::string, std::vector<std::string>>;

/// The backtest's options include those that all commands share.
struct Request : commands::BacktestCommand {
  TuneOptions tune;
  Resources resources;
  int top = 10;
  bool lists_every_note = false;
  bool stops_at_failure = false;
};

/// Throws a usage error for a bad value.
Request parse_request(const Flags& flags);

/// How advice names an option to a Python caller: ("horizon", "24") gives h=24.
std::string as_argument(std::string_view flag, std::string_view value);

}  // namespace emmsp::python
