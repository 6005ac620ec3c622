// Usage errors that say what was probably meant.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>
#include <vector>

namespace emmsp::app {

/// " Did you mean <prefix><word>?", or nothing if no word is close to what was typed.
std::string suggestion(const std::string& typed, const std::vector<std::string>& words,
                       const std::string& prefix = "");

/// CLI11's message, or a suggestion where a flag or a command was mistyped.
std::string explain_usage_error(const CLI::App& parser, const CLI::ParseError& error);

/// Makes `option` take one of `words` only, and lists them in the help.
CLI::Option* restrict_to(CLI::Option* option, const std::vector<std::string>& words);

/// An option that takes one of the map's words and stores what it stands for.
template <class Value, class Target>
CLI::Option* add_choice(CLI::App& command, const std::string& flag,
                        const std::map<std::string, Value>& choices, Target& target,
                        const std::string& description) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  const auto store = [choices, &target](const std::string& word) { target = choices.at(word); };
  return restrict_to(command.add_option_function<std::string>(flag, store, description), words);
}

}  // namespace emmsp::app
