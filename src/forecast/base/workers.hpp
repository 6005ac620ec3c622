// How a call spreads its host work over threads, and how it tells of its progress.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "device/runtime.hpp"

namespace emmsp::forecasting {

class Workers {
 public:
  /// Threads come from Kokkos, which may want a GPU, so a call without kernels does without them.
  explicit Workers(bool threaded) : threaded_(threaded) {}

  /// Calls `work(begin, end)` on blocks that cover [0, count), of at least `grain` if there are
  /// several.
  void for_blocks(const char* label, std::size_t count,
                  const std::function<void(std::size_t, std::size_t)>& work,
                  std::size_t grain = 1) const {
    constexpr std::size_t most_blocks = 128;
    const std::size_t blocks = std::min(count / grain, most_blocks);
    if (!threaded_ || blocks <= 1) return work(0, count);
    device::for_each_on_host(label, blocks, [&](std::size_t block) {
      work(count * block / blocks, count * (block + 1) / blocks);
    });
  }

  template <class Work>
  void for_each(const char* label, std::size_t count, const Work& work,
                std::size_t grain = 1) const {
    for_blocks(
        label, count,
        [&](std::size_t begin, std::size_t end) {
          for (std::size_t i = begin; i < end; ++i) work(i);
        },
        grain);
  }

 private:
  bool threaded_;
};

/// A part of a call's work, which reports its own share done as a share of the whole.
class Progress {
 public:
  explicit Progress(const std::function<void(double)>& listener) : listener_(&listener) {}

  /// The part from `begin` to `end`, out of `total`.
  [[nodiscard]] Progress part(double begin, double end, double total) const {
    Progress inner = *this;
    inner.begin_ = at(begin / total);
    inner.end_ = at(end / total);
    return inner;
  }

  void report(double done, double total) const {
    if (*listener_) (*listener_)(at(done / total));
  }

 private:
  [[nodiscard]] double at(double share) const {
    return share < 1 ? std::min(begin_ + share * (end_ - begin_), end_) : end_;
  }

  const std::function<void(double)>* listener_;
  double begin_ = 0;
  double end_ = 1;
};

}  // namespace emmsp::forecasting
