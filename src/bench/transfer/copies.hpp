// The copies that `transfer` times.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bench/harness/timed_work.hpp"

namespace emmsp::bench {

/// `within` stays in the device's memory, which on a host backend is the host's.
enum class Direction { up, down, within };

enum class CopyMethod {
  plain,       ///< Kokkos::deep_copy, with pageable memory at a host end.
  pinned,      ///< The same with pinned memory.
  managed,     ///< One processor reads pages that the other has just written.
  staged,      ///< Pageable memory, through pinned buffers, by several threads.
  one_thread,  ///< memcpy, on a host backend.
};

struct Route {
  Direction direction;
  CopyMethod way;

  bool operator==(const Route&) const = default;
};

/// The routes that this backend has.
std::vector<Route> routes();

/// A copy between two new, distinct buffers, or nothing if there is no room for them. `bytes` is a
/// multiple of 8.
std::optional<TimedWork> copy_trial(Route route, std::size_t bytes);

}  // namespace emmsp::bench
