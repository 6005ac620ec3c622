// How a worker shows its progress on standard error.
#pragma once

#include <cstddef>
#include <string>

#include "core/stopwatch.hpp"
#include "report/console.hpp"

namespace emmsp::batch {

/// A bar on a terminal, and elsewhere a plain line every half minute.
class ProgressLog {
 public:
  ProgressLog(const std::string& worker, std::size_t total);

  void update(std::size_t finished);

 private:
  std::string worker_;
  std::size_t total_;
  report::ProgressBar bar_;
  Stopwatch since_start_;
  Stopwatch since_line_;
};

}  // namespace emmsp::batch
