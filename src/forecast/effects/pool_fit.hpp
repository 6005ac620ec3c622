// Everything that is learnt from a pool's members, as they stood at one time.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "forecast/effects/pool_prior.hpp"

namespace emmsp::forecasting {

class PoolFit {
 public:
  /// Null if the members are too few to teach anything. Their inputs must outlive the fit.
  static std::shared_ptr<const PoolFit> learn(std::vector<Training> members,
                                              Regressions& regressions);

  PoolFit(std::vector<Training> members, Regressions& regressions);
  PoolFit(const PoolFit&) = delete;
  PoolFit& operator=(const PoolFit&) = delete;
  ~PoolFit() = default;

  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] const PoolPrior& prior() const { return *prior_; }
  [[nodiscard]] const ZeroCounts& zeros() const { return zeros_; }
  [[nodiscard]] const Input& member(int index) const { return *members_[index].input; }

  [[nodiscard]] std::size_t bytes() const {
    return prior_->bytes() + sizeof(float) * design_.shared_rows.size();
  }

  /// A series' place among the members, or -1.
  [[nodiscard]] int place_of(const Input& input) const;

  /// Whether a member other than this one has seen enough years to teach the cycle.
  [[nodiscard]] bool lends_year_to(int member) const;

 private:
  std::vector<Training> members_;
  Design design_;
  std::unique_ptr<PoolPrior> prior_;
  ZeroCounts zeros_;
  std::vector<int> with_year_;  ///< The first two such members.
};

}  // namespace emmsp::forecasting
