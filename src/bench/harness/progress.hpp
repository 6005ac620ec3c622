// Says on standard error what is being timed. The lines are plain, so they suit a log or a pipe as
// well as a terminal.
#pragma once

#include <chrono>
#include <string>
#include <thread>

namespace emmsp::bench {

/// Names the measurement that begins now.
void announce(const std::string& what);

/// While this exists, prints the latest announcement at every interval. It has a thread of its
/// own, since a single run may take minutes.
class ProgressLines {
 public:
  explicit ProgressLines(std::chrono::milliseconds interval);

 private:
  std::jthread thread_;
};

}  // namespace emmsp::bench
