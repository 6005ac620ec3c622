// A piece of work to time. Kernel code offers these, and needs nothing else of the harness.
#pragma once

#include <functional>

namespace emmsp::bench {

struct TimedWork {
  /// The timed work. It may leave kernels running: the harness waits for them.
  std::function<void()> run;
  /// Whether the last run's result is right. It also spoils that result, or else a later run that
  /// did nothing would pass.
  std::function<bool()> check;
  /// Untimed, before each run.
  std::function<void()> prepare = [] {};
  /// If the check is slow, or would disturb the caches, only the first and last runs get it.
  bool check_every_run = true;
};

/// Starts Kokkos if need be, and waits until every kernel and copy has ended.
void wait_for_device();

}  // namespace emmsp::bench
