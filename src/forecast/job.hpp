// A series made ready for a model, and the loop that takes a call's series a group at a time.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "emmsp/results.hpp"
#include "forecast/notes.hpp"
#include "forecast/prepared.hpp"
#include "forecast/recipe.hpp"
#include "forecast/workers.hpp"

namespace emmsp::forecasting {

struct Job {
  std::size_t series = 0;  ///< Its index in the call.
  Recipe recipe;
  Prepared data;
  std::vector<int> origins;  ///< Ascending, as the caller's positions.

  /// How many prepared values an origin knows. Not above 0 within dropped leading zeros.
  [[nodiscard]] int known_at(std::size_t origin) const { return origins[origin] - data.offset; }
};

/// The job of forecasting from the end of the series. Throws Error if the series is bad.
Job forecast_job(const Series& series, const Options& options, Outcome& outcome);

/// Says that the series is too short for its model, and what stands in.
void note_stand_in(const Job& job, const Notes& notes);

struct Stages {
  /// Makes series i's job, on any thread. An Error fails that series alone.
  std::function<Job(std::size_t i)> prepare;
  std::function<void(std::size_t i, const char* error)> fail;
  std::function<void(std::vector<Job>& group, const Progress& progress)> run;
};

/// Groups are large enough to keep a GPU busy, and small enough to bound the memory.
void run_in_groups(std::span<const Series> series, const Options& options, const Workers& workers,
                   const Stages& stages);

/// A `fail` stage that leaves nothing in a result but the error.
template <class Result>
auto fail_into(std::vector<Result>& results) {
  return [&results](std::size_t i, const char* error) {
    results[i] = Result{};
    results[i].error = error;
  };
}

/// Bytes that a buffer serving all of `jobs` may take: a fixed part and a part for each point.
std::size_t memory_share(std::span<const Job> jobs);

}  // namespace emmsp::forecasting
