// The part of a batch that one task of an array does.
#pragma once

#include <string_view>

namespace emmsp::batch {

inline constexpr int most_shards = 1'000'000;

struct Shard {
  int index = 0;
  int count = 1;
};

/// Reads "I/N".
Shard parse_shard(std::string_view text);

}  // namespace emmsp::batch
