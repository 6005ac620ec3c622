#include "common/usage.hpp"

#include <algorithm>

#include "core/spelling.hpp"

namespace emmsp::app {
namespace {

std::string explain_unknown_flag(const CLI::App& parser, const CLI::App& command,
                                 const std::string& argument) {
  const std::string flag = argument.substr(0, argument.find('='));
  std::string problem = command.get_name() + " has no option " + flag + ".";
  for (const CLI::App* other : parser.get_subcommands({})) {
    if (other->get_option_no_throw(flag) == nullptr) continue;
    problem +=
        &command == &parser ? " It belongs after a command such as '" : " It is an option of '";
    problem += other->get_name() + "'.";
    break;
  }
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
  }
  const std::string name = flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
  return problem + suggestion(name, names, "--");
}

std::string explain_unknown_command(const CLI::App& parser, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : parser.get_subcommands({})) names.push_back(command->get_name());
  const std::string choices = "The commands are " + CLI::detail::join(names, ", ") + ".";
  if (word.empty()) return "a command is needed. " + choices;
  const std::string hint = suggestion(word, names);
  return "'" + word + "' is not a command." + (hint.empty() ? " " + choices : hint);
}

std::string find_problem(const CLI::App& parser, const CLI::App& command,
                         const CLI::ParseError& error) {
  // A mistyped flag shifts the other arguments, so it is the cause of whatever CLI11 found.
  const std::vector<std::string> extras = parser.remaining(true);
  const auto flag = std::find_if(extras.begin(), extras.end(), [](const std::string& extra) {
    return extra.starts_with('-') && extra != "-" && extra != "--";
  });
  if (&command == &parser && (flag == extras.end() || flag != extras.begin())) {
    return explain_unknown_command(parser, extras.empty() ? "" : extras.front());
  }
  if (flag != extras.end()) {
    return explain_unknown_flag(parser, parser.remaining().empty() ? command : parser, *flag);
  }
  if (!extras.empty()) return "the argument '" + extras.front() + "' is one too many.";
  return error.what();
}

}  // namespace

std::string suggestion(const std::string& typed, const std::vector<std::string>& words,
                       const std::string& prefix) {
  const std::string nearest = nearest_word(typed, words);
  return nearest.empty() ? "" : " Did you mean " + prefix + nearest + "?";
}

std::string explain_usage_error(const CLI::App& parser, const CLI::ParseError& error) {
  const auto commands = parser.get_subcommands();
  const CLI::App& command = commands.empty() ? parser : *commands.front();
  const std::string help = parser.get_name() + (commands.empty() ? "" : " " + command.get_name());
  return find_problem(parser, command, error) + "\nSee '" + help + " --help'.";
}

CLI::Option* restrict_to(CLI::Option* option, const std::vector<std::string>& words) {
  const std::string list = CLI::detail::join(words, "|");
  return option->type_name(list)->check([words, list](const std::string& word) -> std::string {
    if (std::find(words.begin(), words.end(), word) != words.end()) return "";
    return "'" + word + "' is not one of " + list + "." + suggestion(word, words);
  });
}

}  // namespace emmsp::app
