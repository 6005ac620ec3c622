// Shares work among plain threads, and keeps its order.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "core/threads.hpp"

namespace emmsp {

/// Passes tasks through three stages. `take` fills in the next task, or gives false. `work` runs on
/// several tasks at once. `finish` gets them one at a time, in the order in which they were taken.
/// An exception from any stage takes its task's place in that order, and ends the run. So the
/// outcome is the same for any number of threads.
template <class Task>
class Pipeline {
 public:
  struct Stages {
    std::function<Task()> make;  ///< A few tasks are made, and then used again and again.
    std::function<bool(Task&)> take;
    std::function<void(Task&)> work;
    std::function<void(Task&)> finish;
  };

  static void run(const Threads& threads, const Stages& stages) {
    Pipeline pipeline(threads, stages);
    pipeline.serve();
    for (std::thread& helper : pipeline.helpers_) helper.join();
    if (pipeline.failure_) std::rethrow_exception(pipeline.failure_);
  }

 private:
  /// The first and last stages are serial, so more threads would only hold more tasks in memory.
  static constexpr int most_threads = 16;

  struct Ticket {
    Task* task = nullptr;
    bool is_ready = false;
    std::exception_ptr failure;
  };
  using Lock = std::unique_lock<std::mutex>;

  Pipeline(const Threads& threads, const Stages& stages)
      : stages_(stages),
        on_start_(threads.on_start),
        thread_count_(std::clamp(threads.count, 1, most_threads)) {}

  /// Calls `stage` with the lock released, unless an earlier one has failed.
  template <class Stage>
  static void attempt(Lock& lock, Ticket& ticket, const Stage& stage) {
    if (ticket.failure) return;
    lock.unlock();
    try {
      stage();
    } catch (...) {
      ticket.failure = std::current_exception();
    }
    lock.lock();
  }

  void serve() {
    Lock lock(mutex_);
    while (Ticket* ticket = take(lock)) {
      attempt(lock, *ticket, [&] { stages_.work(*ticket->task); });
      ticket->is_ready = true;
      finish_ready_tasks(lock);
    }
  }

  Ticket* take(Lock& lock) {
    may_take_.wait(
        lock, [&] { return !is_taking_ && (has_ended_ || tickets_.size() < 2 * thread_count_); });
    if (has_ended_) {
      may_take_.notify_all();
      return nullptr;
    }
    Ticket& ticket = tickets_.emplace_back();
    if (!idle_.empty()) ticket.task = idle_.back(), idle_.pop_back();
    is_taking_ = true;
    bool is_taken = false;
    attempt(lock, ticket, [&] {
      if (ticket.task == nullptr) ticket.task = &tasks_.emplace_back(stages_.make());
      is_taken = stages_.take(*ticket.task);
      // Threads join in one by one, so that a single task costs none.
      if (is_taken && taken_++ > 0) add_helper();
    });
    is_taking_ = false;
    if (is_taken) {
      may_take_.notify_one();
      return &ticket;
    }
    has_ended_ = true;
    may_take_.notify_all();
    return ticket.failure ? &ticket : nullptr;
  }

  void add_helper() try {
    if (helpers_.size() + 1 >= thread_count_) return;
    helpers_.emplace_back([this] {
      if (on_start_ != nullptr) on_start_();
      serve();
    });
  } catch (const std::system_error&) {
    // The system allows no more threads, and those that run do the work.
  }

  /// No thread waits for its turn: one that is finishing tasks goes on to any that become ready.
  void finish_ready_tasks(Lock& lock) {
    if (is_finishing_) return;
    is_finishing_ = true;
    while (!failure_ && !tickets_.empty() && tickets_.front().is_ready) {
      Ticket& ticket = tickets_.front();
      attempt(lock, ticket, [&] { stages_.finish(*ticket.task); });
      failure_ = ticket.failure;
      has_ended_ = has_ended_ || failure_;
      idle_.push_back(ticket.task);
      tickets_.pop_front();
      may_take_.notify_one();
    }
    is_finishing_ = false;
  }

  const Stages& stages_;
  void (*on_start_)();
  std::size_t thread_count_;
  // Only the thread that is taking a task uses these three.
  std::deque<Task> tasks_;
  std::vector<std::thread> helpers_;
  std::size_t taken_ = 0;

  std::mutex mutex_;  ///< Guards the rest.
  std::condition_variable may_take_;
  std::deque<Ticket> tickets_;  ///< Taken and not yet finished.
  std::vector<Task*> idle_;
  bool is_taking_ = false;
  bool is_finishing_ = false;
  bool has_ended_ = false;
  std::exception_ptr failure_;
};

/// Calls `work(begin, end)` on blocks that cover [0, count), whose items have about `item_bytes`
/// each. Rethrows the exception of the first block that threw.
inline void for_blocks(const Threads& threads, std::size_t count, std::size_t item_bytes,
                       const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t size = threads.task_bytes / std::max<std::size_t>(item_bytes, 1) + 1;
  std::size_t next = 0;
  Pipeline<std::size_t>::run(
      threads,
      {.make = [] { return 0; },
       .take =
           [&](std::size_t& begin) { return (begin = std::exchange(next, next + size)) < count; },
       .work = [&](std::size_t begin) { work(begin, std::min(begin + size, count)); },
       .finish = [](std::size_t) {}});
}

}  // namespace emmsp
