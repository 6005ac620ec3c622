// Plain threads, for the work around the kernels: reading and writing must not start Kokkos, which
// may want a GPU.
#pragma once

#include <cstddef>

namespace emmsp {

struct Threads {
  int count = 1;                 ///< The caller's own included.
  void (*on_start)() = nullptr;  ///< Each new thread calls it first.
  /// About how much data a thread takes at a time. It stays in the cache between the stages.
  std::size_t task_bytes = std::size_t{256} << 10;
};

}  // namespace emmsp
