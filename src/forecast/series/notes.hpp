// Collects what a series' user should know, in the caller's words for positions and options.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/message.hpp"
#include "emmsp/results.hpp"
#include "forecast/series/input.hpp"

namespace emmsp::forecasting {

class Notes {
 public:
  Notes(const Input& input, const Options& options, std::vector<Note>& notes)
      : input_(input), options_(options), notes_(notes) {}

  void add(Note::Kind kind, const Message& message) const {
    notes_.push_back({kind, message.text(), message.topic()});
  }
  void withdraw(Note::Kind kind) const {
    std::erase_if(notes_, [&](const Note& note) { return note.kind == kind; });
  }

  [[nodiscard]] std::string name(std::size_t position) const { return input_.name(position); }

  /// An option, perhaps with a value, as the caller names it. By default it is `plain`.
  [[nodiscard]] std::string option(std::string_view plain, std::string_view name,
                                   std::string_view value = {}) const {
    return options_.name_option ? options_.name_option(name, value) : std::string(plain);
  }
  [[nodiscard]] std::string option(std::string_view name) const { return option(name, name); }

 private:
  const Input& input_;
  const Options& options_;
  std::vector<Note>& notes_;
};

}  // namespace emmsp::forecasting
