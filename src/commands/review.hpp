// Tells the user what happened to each series.
#pragma once

#include <cstddef>
#include <string>

#include "commands/dataset.hpp"
#include "commands/note_tally.hpp"

namespace emmsp::commands {

/// Past this many series, notes are summarized by kind. So are the failures after as many.
inline constexpr std::size_t most_series_told = 10;

/// Prints notes and errors on standard error, as -q and --verbose ask.
class Review {
 public:
  /// `series` counts those of the whole job, in all its `files`. `writes_csv` says that their ids
  /// go into CSV, which changes those that look like formulas.
  explicit Review(std::size_t series, std::size_t files = 1, bool writes_csv = true);
  Review(const Review&) = delete;
  Review& operator=(const Review&) = delete;

  /// The notes about a file as a whole.
  void add_file(const Dataset& dataset);

  void add_notes(const Dataset& dataset, std::size_t i, const Outcome& outcome,
                 bool file_has_several);

  /// A series' notes and its error. Returns whether it failed.
  bool add(const Dataset& dataset, std::size_t i, const Outcome& outcome, bool file_has_several);

  /// Prints what was held back to be summarized. Call it once, after the last series.
  void conclude() const;

  [[nodiscard]] std::size_t failures() const { return failures_; }

 private:
  bool summarizes_series_;
  bool summarizes_files_;
  bool writes_csv_;
  std::size_t failures_ = 0;
  NoteTally file_notes_;
  NoteTally notes_;
  NoteTally later_errors_;
};

/// A failed series' error as a whole message, with its file.
std::string failure_message(const Dataset& dataset, std::size_t i, const Outcome& outcome,
                            bool file_has_several);

}  // namespace emmsp::commands
