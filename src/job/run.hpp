// What every command on a file does around its own work.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "job/columns.hpp"
#include "job/commands.hpp"
#include "job/dataset.hpp"
#include "report/console.hpp"
#include "report/output.hpp"

namespace emmsp::job {

class Run {
 public:
  /// Checks the settings, opens the outputs and reads the file, the quickest first. No output
  /// takes its name before `commit`.
  Run(const std::string& verb, const Command& command, const std::string& predictions_path = "");

  [[nodiscard]] const Dataset& dataset() const { return *dataset_; }

  /// The user's options, for a call that moves the progress bar between two shares.
  [[nodiscard]] Options options(double from = 0, double to = 1);

  /// Prints the notes and errors of the series from `first` on. Throws Error if all have failed.
  template <class Result>
  void review(const std::vector<Result>& results, std::size_t first = 0) {
    for (std::size_t i = 0; i < results.size(); ++i) review(first + i, results[i]);
    conclude_review();
  }

  /// Writes the command's main output.
  void write_rows(Columns columns, const std::function<void(report::RowWriter&)>& write);

  /// Calls `write(source, result, rows)` for each series.
  template <class Result, class Write>
  void write_rows(Columns columns, const std::vector<Result>& results, Write write) {
    write_rows(std::move(columns), [&](report::RowWriter& rows) {
      for (std::size_t i = 0; i < results.size(); ++i) write(dataset().source(i), results[i], rows);
    });
  }

  /// Gives every output its name, and returns how many series failed.
  std::size_t commit();

  std::optional<report::Output> output;
  std::optional<report::Output> page;         ///< If --report was given.
  std::optional<report::Output> predictions;  ///< If --predictions was given.

 private:
  void review(std::size_t i, const Outcome& outcome);
  void conclude_review() const;

  const Command& command_;
  std::optional<Dataset> dataset_;
  std::optional<report::ProgressBar> progress_;
  std::size_t failures_ = 0;
};

}  // namespace emmsp::job
