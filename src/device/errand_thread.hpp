// A thread that runs other threads' work while they wait.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace emmsp::device {

class ErrandThread {
 public:
  ErrandThread() = default;
  ErrandThread(const ErrandThread&) = delete;
  ErrandThread& operator=(const ErrandThread&) = delete;
  ~ErrandThread() {
    hand_over({});
    thread_.join();
  }

  /// Returns when `work` is done, and rethrows what it threw. One caller at a time.
  void run(const std::function<void()>& work) {
    Errand errand(std::cref(work));
    std::future<void> done = errand.get_future();
    hand_over(std::move(errand));
    done.get();
  }

 private:
  using Errand = std::packaged_task<void()>;  // An empty one ends the thread.

  void hand_over(Errand errand) {
    {
      const std::lock_guard lock(mutex_);
      next_ = std::move(errand);
    }
    has_next_.notify_one();
  }

  Errand wait_for_next() {
    std::unique_lock lock(mutex_);
    has_next_.wait(lock, [&] { return next_.has_value(); });
    return *std::exchange(next_, std::nullopt);
  }

  void serve() {
    for (Errand errand = wait_for_next(); errand.valid(); errand = wait_for_next()) errand();
  }

  std::mutex mutex_;
  std::condition_variable has_next_;
  std::optional<Errand> next_;
  std::thread thread_{&ErrandThread::serve, this};
};

}  // namespace emmsp::device
