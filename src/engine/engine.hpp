// The one way to the kernels: upload series once, then run batches of (series, origin) requests.
// A request's result does not depend on the rest of its batch, on the scan, or on the threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/request.hpp"
#include "core/scan_kind.hpp"

namespace emmsp::engine {

/// One series without holes. Values are finite, and their squares neither overflow nor vanish.
struct History {
  std::span<const double> values;
  /// Non-zero where a value is a filled gap. Empty if none is.
  std::span<const std::uint8_t> filled;
  /// External factors for the ridge model, aligned with `values`. They are equally long, and
  /// reach at least origin + horizon of every ridge request.
  std::vector<std::span<const double>> factors;
  /// The values before any repair, with NaN in the gaps. Empty if they equal `values`.
  std::span<const double> readings{};
};

enum class FitKind {
  affine,  ///< `classic`: the windows with the largest |r|, each mapped linearly onto the query.
  ridge,   ///< One member of `auto`: a ridge regression over the windows with the largest r.
};

using emmsp::ScanKind;

struct FitTask {
  FitKind model = FitKind::affine;
  bool forecasts = true;
  bool matches = false;
  ScanKind scan = ScanKind::cheapest;
};

/// What `FitTask` asked for, in the order of the requests.
struct Results {
  /// How many windows each request used. With none, its forecast repeats the last value and its
  /// spread is 0.
  std::vector<int> used;
  /// Request i's `horizon` values start at first_step[i].
  std::vector<std::size_t> first_step;
  std::vector<double> forecasts;
  std::vector<double> spreads;  ///< Ridge model only.
  /// Request i's `used[i]` matches start at first_match[i], most recent first.
  std::vector<std::size_t> first_match;
  std::vector<Neighbor> matches;
};

/// How many features a ridge fit has.
int features_of(const Request& request, int factors);

class Engine {
 public:
  /// Starts Kokkos if need be. The histories' memory must outlive the engine: a host backend
  /// reads it in place where it can. Any thread may use an engine, but only one at a time.
  explicit Engine(std::span<const History> histories);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Takes these series in place of those it has, and keeps its working memory. The slot table's
  /// slots must then be cleared.
  void replace_series(std::span<const History> histories);

  /// Working memory grows with the longest series, not with the batch. Neighbouring requests share
  /// work, so order them by series, window, then origin. To compare window lengths, order them
  /// by series, origin, then ascending window.
  Results run(std::span<const Request> requests, const FitTask& task);

 private:
  friend class EnsembleEngine;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace emmsp::engine
