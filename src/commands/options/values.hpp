// Reads the options' values. A bad one is a usage error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/settings.hpp"

namespace emmsp::commands {

/// An option and its words.
struct GivenOption {
  std::string name;  ///< As the user knows it: a flag, or a keyword.
  const OptionWords& words;

  [[noreturn]] void refuse(std::string_view wanted, std::string_view text) const;

  /// The only word.
  [[nodiscard]] const std::string& word() const;

  /// That word, or `text`, as a whole number from 1 up.
  [[nodiscard]] int count() const { return count(word(), "a whole number from 1 up"); }
  [[nodiscard]] int count(std::string_view text, std::string_view wanted) const;

  /// The word's place among the choices.
  [[nodiscard]] int among(const std::vector<std::string_view>& choices) const;

  [[nodiscard]] bool is(std::string_view only) const {
    return words.size() == 1 && words.front() == only;
  }
};

// Each sets the option that it is named for. docs/commands.md says what they take.
void set_horizon(const GivenOption& given, Settings& settings);
void set_periods(const GivenOption& given, Settings& settings);
void set_levels(const GivenOption& given, Settings& settings);
void set_quantiles(const GivenOption& given, Settings& settings);
void set_floor(const GivenOption& given, Settings& settings);
void set_ceiling(const GivenOption& given, Settings& settings);
void set_summary(const GivenOption& given, Settings& settings);
void set_gap(const GivenOption& given, Settings& settings);
void set_origins(const GivenOption& given, Settings& settings);
void set_scores(const GivenOption& given, Settings& settings);
void set_windows(const GivenOption& given, Settings& settings);

/// Such as "max:24" or "sum:1D", and empty without a summary.
std::string summary_text(const Settings& settings);

}  // namespace emmsp::commands
