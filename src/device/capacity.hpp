// How much work the device holds at once.
#pragma once

#include <algorithm>
#include <cstddef>

#include "device/gpu.hpp"
#include "device/space.hpp"

namespace emmsp::device {

/// About how many teams of this size run at the same time, if their registers let a GPU's
/// multiprocessor hold that many threads.
inline int resident_teams(int team_size, int threads_per_multiprocessor = 2048) {
  // A GPU's concurrency counts the most threads that it can hold, 2048 a multiprocessor on most.
  const int multiprocessors = std::max(Space().concurrency() / 2048, 1);
  return is_gpu ? multiprocessors * (threads_per_multiprocessor / team_size)
                : Space().concurrency();
}

/// How many teams should share each of `lists` lists, so that even a few long ones fill the device.
inline int parts_for(int lists, int longest, int team_size) {
  return std::clamp(longest / 256, 1, divide_up(4 * resident_teams(team_size), lists));
}

/// The bytes that one step may use for a chunk of its work. A few steps hold that much at once.
inline std::size_t chunk_bytes() {
  constexpr std::size_t mebibyte = std::size_t{1} << 20;
  if (is_gpu) return std::clamp(gpu_free_bytes() / 16, 8 * mebibyte, 1024 * mebibyte);
  // Many threads finish a chunk so soon that starting its kernels would show.
  return std::clamp<std::size_t>(2 * Space().concurrency(), 8, 16) * mebibyte;
}

}  // namespace emmsp::device
