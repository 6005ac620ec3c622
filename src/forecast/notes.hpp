// Collects what a series' user should know, in the caller's words for positions.
#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "emmsp/results.hpp"

namespace emmsp::forecasting {

class Notes {
 public:
  Notes(const Series& series, Outcome& outcome) : series_(series), outcome_(outcome) {}

  void add(Note::Kind kind, std::string text) const {
    outcome_.notes.push_back({kind, std::move(text)});
  }

  [[nodiscard]] std::string name(std::size_t position) const {
    return series_.name_position ? series_.name_position(position)
                                 : "point " + std::to_string(position + 1);
  }

 private:
  const Series& series_;
  Outcome& outcome_;
};

}  // namespace emmsp::forecasting
