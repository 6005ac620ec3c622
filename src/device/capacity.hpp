// How much work the device holds at once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "device/gpu.hpp"
#include "device/space.hpp"

namespace emmsp::device {

/// About how many teams of a kernel run at the same time.
inline int resident_teams(const TeamNeeds& needs) {
  return is_gpu ? gpu_multiprocessors() * teams_that_fit(needs, multiprocessor)
                : Space().concurrency();
}

/// How many teams should take `items`, if each needs memory of its own and all share a budget.
inline std::size_t teams_within(const TeamNeeds& needs, std::size_t items, std::size_t bytes_each,
                                std::size_t budget) {
  return std::min<std::size_t>({items, std::size_t{1} * resident_teams(needs),
                                std::max<std::size_t>(budget / bytes_each, 1)});
}

/// How many teams should share each of `lists` lists, so that even a few long ones fill the device.
inline int parts_for(int lists, int longest, int team_size) {
  const int at_once = is_gpu ? gpu_multiprocessors() * (2048 / team_size) : Space().concurrency();
  return std::clamp(longest / 256, 1, divide_up(4 * at_once, lists));
}

/// The bytes that one step may use for a chunk of its work. A few steps hold that much at once.
inline std::size_t chunk_bytes() {
  constexpr std::size_t mebibyte = std::size_t{1} << 20;
  if (is_gpu) return std::clamp(gpu_free_bytes() / 16, 8 * mebibyte, 1024 * mebibyte);
  // More threads need larger chunks, or the time to launch each kernel becomes noticeable.
  return std::clamp<std::size_t>(2 * Space().concurrency(), 8, 16) * mebibyte;
}

/// A CPU is fastest if what one kernel writes is still in its cores' own caches when the next reads
/// it. So a batch of whole series ends at this many bytes. The more threads there are, the longer
/// they wait for one another after each kernel, so the more each of them gets.
inline std::size_t cached_bytes() {
  if (is_gpu) return std::numeric_limits<std::size_t>::max();
  const std::size_t threads = Space().concurrency();
  return (threads * threads) << 20;
}

/// With fewer series than this, a batch would leave some of a CPU's threads idle for long.
inline std::size_t series_to_balance() { return std::size_t{4} * (Space().concurrency() - 1); }

/// The bytes of regressions to run at once. A long table takes a whole thread and several
/// mebibytes, so a few threads each get room for one.
inline std::size_t regression_bytes() {
  if (is_gpu) return chunk_bytes();
  return std::clamp<std::size_t>(6 * Space().concurrency(), 6, 24) << 20;
}

/// The bytes of members' forecasts to make at once. Each filling of the slot table takes dozens of
/// launches, so many threads want more work in it, as far as the series' own size affords.
inline std::size_t slot_table_bytes(std::size_t chunk, std::size_t points) {
  if (is_gpu) return chunk;
  const std::size_t wanted = (std::size_t{4} << 20) * Space().concurrency();
  return std::clamp(wanted, chunk, chunk + std::min(64 * points, 3 * chunk));
}

}  // namespace emmsp::device
