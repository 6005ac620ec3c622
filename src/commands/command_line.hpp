#pragma once

namespace emmsp::commands {

/// The whole emmsp program, which gives its exit status. It takes over the process's signals, so
/// call it once. apps/emmsp defines it, for its own main and for the command of a Python wheel.
int run_command_line(int argc, char** argv);

}  // namespace emmsp::commands
