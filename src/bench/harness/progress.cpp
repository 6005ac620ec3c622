#include "bench/harness/progress.hpp"

#include <fmt/core.h>

#include <condition_variable>
#include <mutex>

#include "core/stopwatch.hpp"
#include "report/console.hpp"

namespace emmsp::bench {
namespace {

struct CurrentStep {
  std::mutex guard;
  std::string what;
  int number = 0;
};

CurrentStep& latest() {
  static CurrentStep only;
  return only;
}

}  // namespace

void announce(const std::string& what) {
  const std::lock_guard lock(latest().guard);
  latest().what = what;
  ++latest().number;
}

ProgressLines::ProgressLines(std::chrono::milliseconds interval) {
  if (report::verbosity() == report::Verbosity::quiet) return;
  thread_ = std::jthread([interval](const std::stop_token& stop) {
    const Stopwatch stopwatch;
    std::condition_variable_any timer;
    std::unique_lock lock(latest().guard);
    while (!timer.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
      const std::string step =
          latest().number == 0 ? "preparing"
                               : fmt::format("measurement {}: {}", latest().number, latest().what);
      report::tell("progress", fmt::format("{:.0f} s, {}", stopwatch.seconds(), step));
    }
  });
}

}  // namespace emmsp::bench
