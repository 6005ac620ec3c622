// What a plan needs to know of all its inputs before any series is forecast. Every slice, worker
// and merge gets the same one.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "commands/settings.hpp"
#include "plan/hierarchy.hpp"

namespace emmsp::commands {

/// The times that a table's rows share.
struct SharedTimes {
  grid::TimedSeries source;  ///< A copy of the series that ends last.
  std::vector<double> values;
  std::vector<int> periods;
  int horizon = 0;  ///< As Series::horizon.
  int steps = 0;    ///< Differs from that only if the clocks change.

  [[nodiscard]] plan::StepAxis axis() const { return {source.timeline, std::ssize(values)}; }
};

struct Survey {
  std::vector<std::string> key_names;  ///< The columns of --split-id.
  std::size_t summable = 0;            ///< So many of those are summed over.
  std::vector<std::string> factor_names;
  // The rest is filled in only for totals. The hierarchy numbers the series of all inputs in turn.
  std::unique_ptr<SharedTimes> times;
  plan::Hierarchy hierarchy;
  /// The file and the id of each series that is a total of others.
  std::set<std::pair<std::string, std::string>> input_totals;

  /// The id columns that a total does not sum over.
  [[nodiscard]] std::vector<std::string> level_of(const plan::Hierarchy::Total& total) const;
};

/// The parts of series i's id, with its value column where that tells series apart. The input must
/// have kept its ids' cells.
plan::Key key_of(const io::Data& data, std::size_t i);

/// Takes the inputs one at a time, so that only one need be in memory.
class Surveyor {
 public:
  explicit Surveyor(const Settings& settings) : settings_(settings) {}

  /// Without totals, any one series of the input will do. Throws Error if the inputs differ in
  /// their ids' columns, or for totals in their steps.
  void add(const io::Data& data);

  /// For an input that cannot be read.
  void skip(std::size_t series) { keys_.resize(keys_.size() + series); }

  std::shared_ptr<const Survey> finish();

 private:
  void add_times(const io::Data& data, const grid::TimedSeries& series);

  const Settings& settings_;
  Survey survey_;
  std::vector<plan::Key> keys_;
  std::string first_file_;
  bool has_mixed_steps_ = false;
};

/// With a copy of `series`, and no horizon yet.
std::unique_ptr<SharedTimes> times_like(const grid::TimedSeries& series);

}  // namespace emmsp::commands
