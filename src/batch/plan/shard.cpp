#include "batch/plan/shard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "batch/numbers.hpp"
#include "emmsp/error.hpp"

namespace emmsp::batch {

Shard parse_shard(std::string_view text) {
  Shard shard;
  std::string_view rest = text;
  if (take_number(rest, shard.index, "/") && take_number(rest, shard.count, "") && rest.empty() &&
      shard.index < shard.count && shard.count <= most_shards) {
    return shard;
  }
  throw Error(Error::Kind::usage,
              fmt::format("--shard takes I/N such as 0/4, with I from 0 to N - 1 and N at most {}, "
                          "not '{}'.",
                          most_shards, text));
}

Shard array_shard() {
  const std::optional<int> id = number_in_environment("SLURM_ARRAY_TASK_ID");
  if (!id) return {};
  const int first = number_in_environment("SLURM_ARRAY_TASK_MIN").value_or(0);
  const int span = number_in_environment("SLURM_ARRAY_TASK_MAX").value_or(-1) - first;
  const int given_step = std::max(number_in_environment("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
  const int count = number_in_environment("SLURM_ARRAY_TASK_COUNT").value_or(span / given_step + 1);
  // Slurm gives a list such as 0,4,8 the step 1, so the count decides.
  const int step = count > 1 ? std::max(span / (count - 1), 1) : 1;
  const int offset = *id - first;
  if (offset >= 0 && offset <= span && offset % step == 0 && span == step * (count - 1) &&
      count <= most_shards) {
    return {offset / step, count};
  }
  throw Error(Error::Kind::usage,
              fmt::format("Slurm's variables do not place task {} in an array of evenly spaced "
                          "indexes. Submit a range such as --array=0-7, or give --shard I/N.",
                          *id));
}

}  // namespace emmsp::batch
