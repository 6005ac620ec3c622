// What a pool's members say about any series like them: the effects that they share, how far each
// departs from those, and so which of them are a series' siblings.
#pragma once

#include <span>
#include <vector>

#include "forecast/effects/posterior.hpp"
#include "forecast/effects/siblings.hpp"

namespace emmsp::forecasting {

class PoolPrior {
 public:
  /// Learns from the first members, of `members` in all. Those that err together at one time count
  /// for less than their number, by the factor `redundancy`.
  PoolPrior(const Design& design, std::span<Evidence> core, double redundancy, std::size_t members,
            const Workers& workers);

  /// Each member after the core must be added, on any thread. Then call `settle`.
  void add_member(std::size_t member, Evidence& evidence);

  /// Siblings explain part of a series' departure, so this measures what they leave.
  void settle(std::span<const Evidence> core, const Workers& workers);

  /// For the engine's robust weights, which come before the siblings are known.
  [[nodiscard]] std::span<const EffectPrior> wide_priors() const { return wide_priors_; }

  /// `member` is the series' own place in the pool, or -1.
  [[nodiscard]] SeriesEffects effects_of(Evidence& evidence, int member) const;

  [[nodiscard]] std::size_t bytes() const;

 private:
  Evidence shared_evidence(std::span<const Evidence> core, double redundancy,
                           const Workers& workers, std::vector<Posterior>& own) const;
  void find_departures(std::span<Evidence> core, const Workers& workers,
                       std::vector<Posterior>& own);
  void correct_noise(Evidence& evidence) const;

  [[nodiscard]] double cycle_share(const Evidence& evidence, const VectorXd& mean,
                                   VectorXd others) const;

  const Design& design_;
  Posterior shared_;
  VectorXd shared_variances_;
  VectorXd own_variances_;
  MatrixXf departures_;  ///< A column for each member, until they become the siblings.
  Siblings siblings_;
  std::vector<bool> is_supported_;
  std::vector<EffectPrior> wide_priors_;
  double usual_noise_variance_ = 0;
};

}  // namespace emmsp::forecasting
