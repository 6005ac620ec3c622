#include "batch/cluster/array.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "batch/base/numbers.hpp"
#include "emmsp/error.hpp"

namespace emmsp::batch {
namespace {

/// An array's indexes: first, first + step and so on, up to at most last.
struct IndexRange {
  int first = 0;
  int last = -1;
  int step = 1;

  /// Nothing unless `index` is one of them.
  [[nodiscard]] std::optional<Shard> shard_of(int index) const {
    if (step < 1 || index < first || index > last || (index - first) % step != 0 ||
        (last - first) / step >= most_shards) {
      return std::nullopt;
    }
    return Shard{(index - first) / step, (last - first) / step + 1};
  }
};

Shard slurm_shard(int index) {
  IndexRange range{number_in_environment("SLURM_ARRAY_TASK_MIN").value_or(0),
                   number_in_environment("SLURM_ARRAY_TASK_MAX").value_or(-1)};
  const int span = range.last - range.first;
  const int given_step = std::max(number_in_environment("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
  const int count = number_in_environment("SLURM_ARRAY_TASK_COUNT").value_or(span / given_step + 1);
  // Slurm reports a step of 1 for a list such as 0,4,8, so the step is worked out from the count.
  if (count > 1) range.step = span / (count - 1);
  const std::optional<Shard> shard = range.shard_of(index);
  if (shard && span == range.step * (count - 1)) return *shard;
  throw Error(Error::Kind::usage,
              fmt::format("Slurm's variables do not place task {} in an array of evenly spaced "
                          "indexes. Submit a range such as --array=0-7, or give --shard I/N.",
                          index));
}

/// LSF has no variable for an array's first index. Only the job's name may hold it, as in
/// "name[1-16]" or "name[2-16:2]%4". A list of several ranges gives an empty range.
IndexRange lsf_range() {
  std::string_view name = environment("LSB_JOBNAME");
  name.remove_prefix(name.rfind('[') + 1);
  IndexRange range;
  const bool is_one_range =
      take_number(name, range.first, "-") && take_number(name, range.last, "") &&
      (!take_prefix(name, ":") || take_number(name, range.step, "")) && name.starts_with(']');
  return is_one_range ? range : IndexRange{};
}

IndexRange grid_engine_range() {
  return {number_in_environment("SGE_TASK_FIRST").value_or(1),
          number_in_environment("SGE_TASK_LAST").value_or(-1),
          number_in_environment("SGE_TASK_STEPSIZE").value_or(1)};
}

struct Scheduler {
  const char* name;
  const char* index_variable;
  int lowest_index;  ///< LSF sets the index to 0 in a job that is not an array.
  IndexRange (*range)();
};

// PBS Pro, OpenPBS and Torque tell a task its index and nothing else.
constexpr Scheduler other_schedulers[] = {
    {"LSF", "LSB_JOBINDEX", 1, lsf_range},
    {"Grid Engine", "SGE_TASK_ID", 1, grid_engine_range},
    {"PBS", "PBS_ARRAY_INDEX", 0, [] { return IndexRange{}; }},
    {"Torque", "PBS_ARRAYID", 0, [] { return IndexRange{}; }},
};

}  // namespace

Shard array_shard() {
  // Slurm comes first, because it can set PBS's variables too.
  if (const auto index = number_in_environment("SLURM_ARRAY_TASK_ID")) return slurm_shard(*index);
  for (const Scheduler& scheduler : other_schedulers) {
    const std::optional<int> index = number_in_environment(scheduler.index_variable);
    if (!index || *index < scheduler.lowest_index) continue;
    if (const std::optional<Shard> shard = scheduler.range().shard_of(*index)) return *shard;
    throw Error(Error::Kind::usage,
                fmt::format("this is task {} of an array, and {} does not say which other tasks "
                            "there are. For the indexes 1 to 16, give --shard $(({} - 1))/16. If "
                            "each task has a batch of its own, give --shard 0/1.",
                            *index, scheduler.name, scheduler.index_variable));
  }
  return {};
}

}  // namespace emmsp::batch
