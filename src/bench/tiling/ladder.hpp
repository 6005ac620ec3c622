// The teaching kernels of `emmsp-bench tiling`. Each adds one idea to the one before, and all find
// the window with the largest |r| in single precision.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/request.hpp"

namespace emmsp::bench {

inline constexpr int ladder_window = 144;

enum class Rung {
  plain,      ///< A window a thread: Σx, Σx² and Σxq, read from memory.
  scratch,    ///< The same, read from a tile in team scratch.
  hoisted,    ///< Σx and Σx² are found once for all queries, which leaves Σxq.
  registers,  ///< A thread holds several windows' sums, so that each load serves them all.
};

class TilingProblem {
 public:
  /// Each request has window ladder_window, step 1, and at least one candidate.
  TilingProblem(std::span<const double> values, std::span<const Request> requests);
  ~TilingProblem();

  /// Copies the series and the queries to the device again.
  void upload();

  /// The lag of each request's best window.
  std::vector<int> search(Rung rung);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace emmsp::bench
