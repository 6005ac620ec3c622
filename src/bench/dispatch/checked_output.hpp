// Inputs and outputs for the dispatch kernels. For kernel files only.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "bench/harness/arrays.hpp"
#include "bench/harness/timed_work.hpp"

namespace emmsp::bench {

/// Whole numbers from 1 to 7, so that sums of them are exact in any order.
inline std::vector<float> small_integers(int count) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<float>((i * 2654435761U >> 16) % 7 + 1);
  return values;
}

/// A device array, and what a kernel must leave in it.
struct CheckedOutput {
  explicit CheckedOutput(std::vector<float> values)
      : array("emmsp::bench::dispatch_output", values.size()),
        expected(std::make_shared<const std::vector<float>>(std::move(values))) {}

  [[nodiscard]] TimedWork trial(std::function<void()> run) const {
    const auto check = [output = *this] {
      const bool right = to_host(output.array) == *output.expected;
      Kokkos::deep_copy(output.array, -1);
      return right;
    };
    return {.run = std::move(run), .check = check, .check_every_run = false};
  }

  device::Array<float> array;
  std::shared_ptr<const std::vector<float>> expected;
};

}  // namespace emmsp::bench
