// Planning a launch takes a pass over its requests on the host. A table of short series has
// millions of those, and one thread would keep the device or the other cores waiting.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <vector>

#include "device/space.hpp"

namespace emmsp::device {

/// Divides a long range into one block for each of the host's threads. Those are the shares of
/// item_shares.hpp, so a thread mostly reads the requests that it has written.
class HostBlocks {
 public:
  explicit HostBlocks(std::size_t items)
      : items_(items), count_(items < worth_threads ? 1 : HostThreads().concurrency()) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t begin(std::size_t block) const { return items_ * block / count_; }

  /// Calls `work(block, begin, end)`, which must not throw.
  template <class Work>
  void for_each(const char* label, const Work& work) const {
    const auto take = [&](std::size_t block) { work(block, begin(block), begin(block + 1)); };
    if (count_ == 1) return take(0);
    Kokkos::parallel_for(label, Kokkos::RangePolicy<HostThreads>(0, count_), take);
    HostThreads().fence();
  }

  /// What `work(begin, end)` gives for each block. It must not throw.
  template <class Work>
  auto collect(const char* label, const Work& work) const {
    std::vector<decltype(work(0, 0))> results(count_);
    for_each(label, [&](std::size_t block, std::size_t begin, std::size_t end) {
      results[block] = work(begin, end);
    });
    return results;
  }

 private:
  static constexpr std::size_t worth_threads = 1024;

  std::size_t items_;
  std::size_t count_;
};

/// Calls `visit(i)`, which must not throw, for every i in [0, items).
template <class Visit>
void each_on_host(const char* label, std::size_t items, const Visit& visit) {
  HostBlocks(items).for_each(label, [&](std::size_t /*block*/, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) visit(i);
  });
}

/// Whether `holds(i)` for every i in [0, items).
template <class Predicate>
bool all_on_host(const char* label, std::size_t items, const Predicate& holds) {
  std::atomic<bool> all = true;
  HostBlocks(items).for_each(label, [&](std::size_t /*block*/, std::size_t begin, std::size_t end) {
    while (begin < end && holds(begin)) ++begin;
    if (begin < end) all = false;
  });
  return all;
}

}  // namespace emmsp::device
