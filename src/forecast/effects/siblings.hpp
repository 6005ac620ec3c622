// The members of a pool whose departures from the shared effects would suit a series best.
#pragma once

#include "forecast/effects/evidence.hpp"

namespace emmsp::forecasting {

class Siblings {
 public:
  /// Every series is compared with every member, so members lie side by side in blocks, and a
  /// block's sums stay in vector registers.
  static constexpr int block = 64;

  Siblings() = default;
  /// `departures` has a column for each member.
  explicit Siblings(const MatrixXf& departures);

  /// Each member's weight in a series' prior, or nothing if there are no members or no evidence.
  /// `member` is the series' own place among them, or -1.
  [[nodiscard]] VectorXf weights(const Evidence& evidence, const VectorXd& shared_effects,
                                 int member) const;

  /// The shared effects plus the weighted departures.
  [[nodiscard]] VectorXd mean_with(const VectorXd& shared_effects, const VectorXf& weights) const;

  [[nodiscard]] std::size_t bytes() const { return sizeof(float) * departures_.size(); }

 private:
  using Block = Eigen::Array<float, block, 1>;

  [[nodiscard]] int blocks() const { return (members_ + block - 1) / block; }

  int members_ = 0;
  int effects_ = 0;
  Eigen::Array<float, block, Eigen::Dynamic> departures_;  ///< Each block's effects in turn.
};

}  // namespace emmsp::forecasting
