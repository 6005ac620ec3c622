#include <memory>

#include "options.hpp"
#include "subcommands.hpp"

namespace emmsp::app {

void add_matches(Program& program) {
  const auto job = std::make_shared<commands::MatchesCommand>();
  CLI::App& command = program.add_command(
      "matches", "List the past windows behind the forecast",
      {"emmsp matches load.csv --top 5", "emmsp matches load.csv --model classic --window 144"},
      [job] { return exit_status(commands::run_matches(*job)); });
  add_count(command, "--top", job->top, "Windows to list for each member [10]");
  add_file_options(program, command, *job);
  add_page_options(command, *job);
}

}  // namespace emmsp::app
