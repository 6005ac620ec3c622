#include "batch/base/shard.hpp"

#include <fmt/core.h>

#include "batch/base/numbers.hpp"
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

}  // namespace emmsp::batch
