// How a CPU's threads divide a loop. Each starts on its own share of the items, and then helps with
// the others' shares. So loop after loop gives a thread the same series, which are still in its
// core's cache, and yet no thread idles while work is left. Kokkos's dynamic schedule does the
// same, but starts with a rendezvous in which threads may sleep, and that can outlast a short
// kernel.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

namespace emmsp::device {

/// How many of one share's items are taken. Each counter has a cache line to itself.
struct alignas(64) ShareCounter {
  std::atomic<int> taken = 0;
};

class ItemShares {
 public:
  /// There is a new counter for each thread, and it lasts as long as the loop.
  ItemShares(std::span<ShareCounter> counters, std::size_t items)
      : counters_(counters.data()),
        shares_(static_cast<int>(counters.size())),
        items_(static_cast<int>(items)) {}

  /// Calls `visit(item)` for the items that the thread of this rank gets.
  template <class Visit>
  void take(int rank, const Visit& visit) const {
    const int run = items_ / (32 * shares_) + 1;
    for (int turn = 0; turn < shares_; ++turn) {
      const int share = (rank + turn) % shares_;
      const int begin = begin_of(share);
      const int end = begin_of(share + 1);
      std::atomic<int>& taken = counters_[share].taken;
      // Looking first spares the owner's cache line a write by every other thread.
      while (begin + taken < end) {
        const int first = begin + taken.fetch_add(run);
        for (int item = first; item < first + run && item < end; ++item) visit(item);
      }
    }
  }

 private:
  [[nodiscard]] int begin_of(int share) const {
    return static_cast<int>(std::int64_t{items_} * share / shares_);
  }

  ShareCounter* counters_;
  int shares_;
  int items_;
};

}  // namespace emmsp::device
