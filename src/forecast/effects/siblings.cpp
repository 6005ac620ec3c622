#include "forecast/effects/siblings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace emmsp::forecasting {

namespace {

using Largest = std::array<float, usual_siblings + 1>;

/// Lets a value sink in among those in descending order, without a branch.
void keep_if_large(float value, Largest& largest) {
  for (float& kept : largest) {
    const float lesser = std::min(kept, value);
    kept = std::max(kept, value);
    value = lesser;
  }
}

/// In descending order. There must be as many values.
Largest largest_of(const VectorXf& values) {
  // Each of so many runs has a value that reaches this bar, and few values pass it.
  const Eigen::Index run = values.size() / std::ssize(Largest());
  float bar = std::numeric_limits<float>::max();
  for (Eigen::Index i = 0; i < std::ssize(Largest()); ++i)
    bar = std::min(bar, values.segment(i * run, run).maxCoeff());
  Largest largest;
  largest.fill(bar);
  for (const float value : values) {
    if (value > largest.back()) keep_if_large(value, largest);
  }
  return largest;
}

/// For each of a block's departures d, u·d − ½ dᵀG d.
EMMSP_EACH_INSTRUCTION_SET void score_block(const float* __restrict departures, int effects,
                                            const float* __restrict unexplained,
                                            const float* __restrict gram,
                                            float* __restrict scores) {
  constexpr int block = Siblings::block;
  std::array<float, block> sums{};
  for (std::ptrdiff_t i = 0; i < effects; ++i) {
    const float* own = departures + i * block;
    const float* products = gram + i * effects;
    std::array<float, block> slopes;
    for (int m = 0; m < block; ++m) slopes[m] = unexplained[i] - products[i] / 2 * own[m];
    for (std::ptrdiff_t j = 0; j < i; ++j) {
      for (int m = 0; m < block; ++m) slopes[m] -= products[j] * departures[j * block + m];
    }
    for (int m = 0; m < block; ++m) sums[m] += slopes[m] * own[m];
  }
  std::ranges::copy(sums, scores);
}

/// Sums one effect's weighted departures over the blocks. The blocks lie `pitch` apart.
EMMSP_EACH_INSTRUCTION_SET void add_weighted(const float* __restrict departures, int blocks,
                                             std::ptrdiff_t pitch, const float* __restrict weights,
                                             float* __restrict totals) {
  constexpr int block = Siblings::block;
  std::array<float, block> sums{};
  for (std::ptrdiff_t b = 0; b < blocks; ++b) {
    for (int m = 0; m < block; ++m) sums[m] += weights[b * block + m] * departures[b * pitch + m];
  }
  std::ranges::copy(sums, totals);
}

}  // namespace

Siblings::Siblings(const MatrixXf& departures)
    : members_(static_cast<int>(departures.cols())), effects_(static_cast<int>(departures.rows())) {
  departures_.setZero(block, Eigen::Index{blocks()} * effects_);
  for (int member = 0; member < members_; ++member) {
    for (int i = 0; i < effects_; ++i)
      departures_(member % block, member / block * effects_ + i) = departures(i, member);
  }
}

VectorXf Siblings::weights(const Evidence& evidence, const VectorXd& shared_effects,
                           int member) const {
  if (members_ == 0 || evidence.rows == 0) return {};
  // The log likelihood that this series would have with each member's departure.
  const VectorXf unexplained =
      (evidence.side - product(evidence.gram, shared_effects)).cast<float>();
  const MatrixXf gram = evidence.gram.cast<float>();
  VectorXf fits(blocks() * block);
  for (Eigen::Index b = 0; b < blocks(); ++b) {
    score_block(&departures_(0, b * effects_), effects_, unexplained.data(), gram.data(),
                &fits[b * block]);
  }
  fits *= static_cast<float>(evidence.precision());
  constexpr float never = std::numeric_limits<float>::lowest();
  fits.tail(fits.size() - members_).setConstant(never);
  if (member >= 0) fits[member] = never;

  // A long series tells the members apart so sharply that one would get all the weight. So the
  // likelihoods are tempered until several share it.
  const int rank = std::min(usual_siblings, members_ / 3);
  const std::array ranked = largest_of(fits);
  const float temperature = std::max((ranked[0] - ranked[rank]) / sibling_falloff, 1.0F);
  constexpr float negligible = -12;
  fits = ((fits.array() - ranked[0]) * (1 / temperature)).max(negligible).exp();
  const float least = std::exp(negligible + 0.01F);
  for (float& fit : fits) fit = fit > least ? fit : 0;
  fits *= 1 / fits.sum();
  return fits;
}

VectorXd Siblings::mean_with(const VectorXd& shared_effects, const VectorXf& weights) const {
  VectorXd mean = shared_effects;
  for (int i = 0; weights.size() > 0 && i < effects_; ++i) {
    Block sum;
    add_weighted(&departures_(0, i), blocks(), std::ptrdiff_t{block} * effects_, weights.data(),
                 sum.data());
    mean[i] += sum.sum();
  }
  return mean;
}

}  // namespace emmsp::forecasting
