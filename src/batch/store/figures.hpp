// A backtest's journal entry begins with its figures, from which the merge takes the means. The
// rows that follow would not do: CSV has one empty cell for both a missing and an infinite score.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "commands/scores.hpp"

namespace emmsp::batch {

/// A line for each model, with its number in emmsp::Model and its scores separated by spaces, and
/// then an empty line.
std::string figures_text(std::span<const commands::ScoreRow> rows);

/// Removes such a text from the front of `entry`.
std::vector<commands::ScoreRow> take_figures(std::string_view& entry);

/// With --totals, an entry begins with its series' contribution to them: a line with the count of
/// its numbers, and their bytes as little-endian doubles.
std::string contribution_text(std::span<const double> contribution);
std::vector<double> take_contribution(std::string_view& entry);

}  // namespace emmsp::batch
