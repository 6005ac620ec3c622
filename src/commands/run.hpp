// What every command on a file does around its own work.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/columns.hpp"
#include "commands/commands.hpp"
#include "commands/dataset.hpp"
#include "commands/review.hpp"
#include "report/console.hpp"
#include "report/output.hpp"

namespace emmsp::commands {

/// The series of one call to the library.
struct Slice {
  std::size_t first = 0;  ///< Its first series' index in the file.
  std::span<const Series> series;
  Options options;  ///< The user's, and moving the progress bar over this slice's share.
};

/// A report::ParallelFor. It never starts Kokkos, so what needs no kernel needs no GPU.
void format_on_host_threads(std::size_t count, const std::function<void(std::size_t)>& work);

/// Whether a command goes on from reading to a model.
enum class Aim { model, file };

class Run {
 public:
  /// Checks the settings, opens the outputs and reads the file, the quickest first. No output
  /// takes its name before `commit`.
  Run(const std::string& verb, const Command& command, Reach reach = Reach::future,
      const std::string& predictions_path = "", Aim aim = Aim::model);

  /// The user's, with the events of --holidays, and with a length of time as the longest horizon.
  [[nodiscard]] const Options& options() const { return settings_.options; }
  [[nodiscard]] const Dataset& dataset() const { return *dataset_; }
  [[nodiscard]] const Threads& threads() const { return threads_; }

  /// Calls `work` on one slice of the series after another, which bounds the memory that results
  /// of about `bytes_each` hold while they wait to be written.
  void for_slices(std::size_t bytes_each, const std::function<void(const Slice&)>& work);

  /// Prints the notes and errors of a slice, or with the last one their summary. Throws Error if
  /// all the file's series have failed.
  template <class Result>
  void review(const std::vector<Result>& results, const Slice& slice) {
    for (std::size_t i = 0; i < results.size(); ++i) review(slice.first + i, results[i]);
    end_review(slice);
  }
  void review(const PanelForecast& forecasts, const Slice& slice);

  /// Writes the command's main output.
  void write_rows(Columns columns, const std::function<void(report::RowWriter&)>& write);

  /// Has threads call `write(source, result, rows)` for each series of a slice.
  template <class Result, class Write>
  void write_each(const std::vector<Result>& results, const Slice& slice, Write write,
                  report::RowWriter& rows) const {
    constexpr std::size_t usual_rows = 20;
    rows.write_blocks(threads_, results.size(), usual_rows,
                      [&](std::size_t begin, std::size_t end, report::RowWriter& block) {
                        for (std::size_t i = begin; i < end; ++i)
                          write(dataset().source(slice.first + i), results[i], block);
                      });
  }

  /// Gives every output its name, and returns how many series failed.
  std::size_t commit();

  std::optional<report::Output> output;
  std::optional<report::Output> page;         ///< If --report was given.
  std::optional<report::Output> predictions;  ///< If --predictions was given.

 private:
  void read(Reach reach);
  void review(std::size_t i, const Outcome& outcome);
  void end_review(const Slice& slice) const;

  const Command& command_;
  Settings settings_;  ///< With the side files read.
  Threads threads_;
  std::optional<Dataset> dataset_;
  std::optional<report::ProgressBar> progress_;
  std::optional<Review> review_;
};

}  // namespace emmsp::commands
