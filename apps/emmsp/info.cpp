#include <memory>

#include "commands/files/file_command.hpp"
#include "subcommands.hpp"

namespace emmsp::app {

void add_info(Program& program) {
  const auto destination = std::make_shared<report::Destination>();
  CLI::App& command = program.add_command("info", "Show the version, backend, device and threads",
                                          {"emmsp info"}, [destination] {
                                            commands::run_info(*destination);
                                            return done;
                                          });
  add_output_options(command, *destination);
  program.add_resource_options(command);
}

}  // namespace emmsp::app
