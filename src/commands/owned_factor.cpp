#include "commands/owned_factor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/setting.hpp"

namespace emmsp::commands {

double OwnedFactor::value_of(std::string_view word) {
  const std::span<const std::string> known = words();
  const auto index = std::find(known.begin(), known.end(), word) - known.begin();
  if (index == std::ssize(known)) {
    if (more_words_.empty()) more_words_.assign(base_.words.begin(), base_.words.end());
    more_words_.emplace_back(word);
  }
  return static_cast<double>(index);
}

double OwnedFactor::value_of(double code) {
  const std::span<const std::string> known = words();
  const auto found = std::ranges::find_if(
      known, [&](const std::string& word) { return number_from<double>(word) == code; });
  return found != known.end() ? static_cast<double>(found - known.begin())
                              : value_of(fmt::format("{}", code));
}

Factor OwnedFactor::view() const {
  Factor factor = base_;
  factor.values = values;
  factor.words = words();
  return factor;
}

}  // namespace emmsp::commands
