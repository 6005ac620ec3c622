#include "commands/command_line.hpp"
#include "subcommands.hpp"

int emmsp::commands::run_command_line(int argc, char** argv) {
  using namespace emmsp::app;
  return run_program(argc, argv, "emmsp",
                     "Forecast any time series, with no training and no tuning",
                     [](Program& program) {
                       add_file_commands(program);
                       add_batch(program);
                       add_info(program);
                     });
}
