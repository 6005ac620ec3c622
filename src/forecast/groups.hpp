// Takes a call's series a group at a time. Groups are large enough to keep a GPU busy, and small
// enough to bound the memory.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "forecast/base/workers.hpp"
#include "forecast/prepare/job.hpp"

namespace emmsp::forecasting {

struct GroupStages {
  /// Gives a job that has its input its settings, origins and cut, on any thread. An Error fails
  /// that series alone.
  std::function<void(Job& job)> plan;
  /// Hears of the failed series in order, on the calling thread.
  std::function<void(std::size_t series, const Message& error)> fail;
  std::function<void(std::span<Job> group, const Progress& progress)> run;
  bool wants_causes = false;  ///< In each job's effects.
};

void run_in_groups(const Inputs& inputs, const Options& options, const Workers& workers,
                   const GroupStages& stages);

/// A `fail` stage that leaves nothing in a result but the error.
template <class Result>
auto fail_into(std::vector<Result>& results) {
  return [&results](std::size_t series, const Message& error) {
    results[series] = Result{};
    results[series].error = error.text();
    results[series].error_topic = error.topic();
  };
}

}  // namespace emmsp::forecasting
