// Writes to a sink from a thread of its own, so that the next results need not wait for the disk.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/threads.hpp"
#include "report/sink.hpp"

namespace emmsp::report {

class WriteBehind {
 public:
  WriteBehind(Sink& sink, const Threads& threads);
  WriteBehind(const WriteBehind&) = delete;
  WriteBehind& operator=(const WriteBehind&) = delete;
  /// Writes what is left.
  ~WriteBehind();

  /// Takes `text` and leaves it empty. Waits if much is waiting already, and throws what the sink
  /// threw for an earlier text.
  void write(std::string& text);

  /// Returns once all is written, or throws what the sink threw.
  void wait();

 private:
  void serve();

  Sink& sink_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::vector<std::string> spares_;  ///< Their memory is used again.
  std::exception_ptr failure_;
  bool is_closing_ = false;
  std::thread thread_;
};

}  // namespace emmsp::report
