// What a batch says on standard error.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "report/console.hpp"

namespace emmsp::batch {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void log_note(const std::string& text);
void log_error(const std::string& text);
void log_failures(std::size_t count, const std::string& list_path);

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
