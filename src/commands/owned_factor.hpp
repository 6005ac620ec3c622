// A copy of a series' factor whose coming values can be replaced, by --future or by a scenario.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "emmsp/input.hpp"

namespace emmsp::commands {

class OwnedFactor {
 public:
  /// It refers to the words of `base` until it has more.
  explicit OwnedFactor(const Factor& base)
      : values(base.values.begin(), base.values.end()), base_(base) {}

  [[nodiscard]] bool has_words() const { return !base_.words.empty() || base_.is_categorical; }

  [[nodiscard]] std::span<const std::string> words() const {
    return more_words_.empty() ? base_.words : more_words_;
  }

  /// The value that stands for a word. One that the factor has not had is added.
  double value_of(std::string_view word);

  /// Likewise for a code that was read as a number, and so has lost its spelling, such as 007.
  double value_of(double code);

  /// It lasts until this changes.
  [[nodiscard]] Factor view() const;

  std::vector<double> values;

 private:
  Factor base_;
  std::vector<std::string> more_words_;  ///< Those of the base and then the added ones, if any.
};

}  // namespace emmsp::commands
