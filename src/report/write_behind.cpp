#include "report/write_behind.hpp"

#include <utility>

namespace emmsp::report {

WriteBehind::WriteBehind(Sink& sink, const Threads& threads)
    : sink_(sink), thread_([this, on_start = threads.on_start] {
        if (on_start != nullptr) on_start();
        serve();
      }) {}

WriteBehind::~WriteBehind() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void WriteBehind::write(std::string& text) {
  constexpr std::size_t most_bytes = std::size_t{24} << 20;  // The rows of a usual slice.
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || waiting_bytes_ < most_bytes; });
  if (failure_) std::rethrow_exception(failure_);
  waiting_bytes_ += text.size();
  waiting_.push_back(std::exchange(text, {}));
  if (!spares_.empty()) text = std::move(spares_.back()), spares_.pop_back();
  changed_.notify_all();
}

void WriteBehind::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || waiting_.empty(); });
  if (failure_) std::rethrow_exception(failure_);
}

void WriteBehind::serve() try {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return is_closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    std::string& text = waiting_.front();
    lock.unlock();
    sink_.write(text);
    lock.lock();
    waiting_bytes_ -= text.size();
    spares_.emplace_back(std::move(text)).clear();
    waiting_.pop_front();
    changed_.notify_all();
  }
} catch (...) {
  const std::lock_guard lock(mutex_);
  failure_ = std::current_exception();
  changed_.notify_all();
}

}  // namespace emmsp::report
