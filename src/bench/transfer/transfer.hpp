// `emmsp-bench transfer`: why do I get 3 GB/s when the vendor's test shows 12?
#pragma once

#include <cstddef>

#include "bench/harness/findings.hpp"

namespace emmsp::bench {

inline constexpr std::size_t smallest_copy_bytes = 1024;

struct TransferOptions {
  std::size_t largest_bytes = std::size_t{1} << 30;  ///< At least smallest_copy_bytes.
  int samples = 200;                                 ///< For the study of variation.
};

Findings run_transfer(const TransferOptions& options, int repeats);

}  // namespace emmsp::bench
