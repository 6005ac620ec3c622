// Runs the effects' regressions for a batch of series. Safe to include without Kokkos.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/large_pages.hpp"
#include "core/regression_requests.hpp"
#include "engine/batch_limits.hpp"

namespace emmsp::engine {

/// Room that only grows, and is not zeroed. The threads that fill it then share its page faults.
template <class Item>
class UninitializedArray {
 public:
  /// Loses the contents if there is less room than that.
  void make_room(std::size_t count) {
    if (count <= size_) return;
    *this = {};
    items_ = std::make_unique_for_overwrite<Item[]>(count + count / 8);
    size_ = count + count / 8;
    prefer_large_pages(items_.get(), size_ * sizeof(Item));
  }

  [[nodiscard]] Item* data() const { return items_.get(); }
  [[nodiscard]] std::span<Item> first(std::size_t count) const { return {data(), count}; }

 private:
  std::unique_ptr<Item[]> items_;
  std::size_t size_ = 0;
};

/// Requests, and the arrays that they divide. One object serves batch after batch, and so
/// allocates its memory once.
class RegressionBatch {
 public:
  void clear();

  /// Gives the request its share of each array. Call `make_room` after the last one.
  void add(RegressionRequest request);
  void make_room();

  /// What the requests so far will take, on the host and on the device.
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::span<const RegressionRequest> requests() const { return requests_; }

  // The caller fills these for each request.
  [[nodiscard]] std::span<float> cells(std::size_t i);
  [[nodiscard]] std::span<EffectPrior> priors(std::size_t i);

  // The engine fills these.
  [[nodiscard]] const RegressionFit& fit(std::size_t i) const { return fits_[i]; }
  /// Row by row, with the table's width. Only the upper triangle is valid.
  [[nodiscard]] std::span<const double> gram(std::size_t i) const;
  /// For each row: weighted, in units of the noise, and 0 if the row was not used.
  [[nodiscard]] std::span<const float> residuals(std::size_t i) const;

 private:
  friend class RegressionEngine;

  std::vector<RegressionRequest> requests_;
  RegressionRequest ends_;  ///< Its offsets are the arrays' sizes.
  UninitializedArray<float> cells_;
  std::vector<EffectPrior> priors_;
  std::vector<RegressionFit> fits_;
  UninitializedArray<double> grams_;
  UninitializedArray<float> residuals_;
};

class RegressionEngine {
 public:
  RegressionEngine();
  ~RegressionEngine();
  RegressionEngine(const RegressionEngine&) = delete;
  RegressionEngine& operator=(const RegressionEngine&) = delete;

  /// For the bytes of the requests.
  [[nodiscard]] BatchLimits limits() const;

  /// Sums each Gram matrix. Then, `solves` times, it solves for the effects, weighs the rows by
  /// their residuals, and sums the matrix again.
  void run(RegressionBatch& batch, int solves);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace emmsp::engine
