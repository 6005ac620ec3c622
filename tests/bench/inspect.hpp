// Looks things up in a benchmark's findings.
#pragma once

#include <string>
#include <vector>

#include "bench/harness/findings.hpp"

/// The values of one column of one section.
template <class T>
std::vector<T> column_of(const emmsp::bench::Findings& findings, const std::string& section_name,
                         const std::string& column) {
  std::vector<T> values;
  for (const auto& section : findings.sections) {
    if (section.name != section_name) continue;
    for (const auto& row : section.rows) {
      for (const auto& field : row) {
        if (field.column == column) values.push_back(std::get<T>(field.value));
      }
    }
  }
  return values;
}

inline bool mentions(const std::vector<std::string>& sentences, const std::string& words) {
  for (const std::string& sentence : sentences) {
    if (sentence.find(words) != std::string::npos) return true;
  }
  return false;
}
