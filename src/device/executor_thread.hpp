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

class ExecutorThread {
 public:
  ExecutorThread() = default;
  ExecutorThread(const ExecutorThread&) = delete;
  ExecutorThread& operator=(const ExecutorThread&) = delete;
  ~ExecutorThread() {
    hand_over({});
    thread_.join();
  }

  /// Returns when `work` is done, and rethrows what it threw. One caller at a time.
  void run(const std::function<void()>& work) {
    Task task(std::cref(work));
    std::future<void> done = task.get_future();
    hand_over(std::move(task));
    done.get();
  }

 private:
  using Task = std::packaged_task<void()>;  // An empty one ends the thread.

  void hand_over(Task task) {
    {
      const std::lock_guard lock(mutex_);
      next_ = std::move(task);
    }
    has_next_.notify_one();
  }

  Task wait_for_next() {
    std::unique_lock lock(mutex_);
    has_next_.wait(lock, [&] { return next_.has_value(); });
    return *std::exchange(next_, std::nullopt);
  }

  void serve() {
    for (Task task = wait_for_next(); task.valid(); task = wait_for_next()) task();
  }

  std::mutex mutex_;
  std::condition_variable has_next_;
  std::optional<Task> next_;
  std::thread thread_{&ExecutorThread::serve, this};
};

}  // namespace emmsp::device
