// Tells the user what happened to each series.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "commands/dataset.hpp"

namespace emmsp::commands {

inline constexpr std::string_view note_label = "emmsp: note";
inline constexpr std::string_view error_label = "emmsp: error";

void tell_file_notes(const Dataset& dataset);

/// Prints a series' notes. Returns its error as a whole message, or nothing if it did not fail.
std::string review(const Dataset& dataset, std::size_t i, const Outcome& outcome,
                   bool file_has_several);

}  // namespace emmsp::commands
