// A series' effects, from its evidence and a normal prior, and the prior's variances, from the
// effects. That is empirical Bayes: a group of regressors that explains nothing gets no variance,
// and so no effect.
#pragma once

#include <vector>

#include "forecast/effects/evidence.hpp"

namespace emmsp::forecasting {

struct Posterior {
  Posterior() = default;
  Posterior(const Evidence& evidence, const VectorXd& mean, const VectorXd& variances);

  /// For each effect, how far the evidence and not the prior determines it, from 0 to 1.
  [[nodiscard]] VectorXd determined(const VectorXd& variances) const;

  /// The log Bayes factor for a run of effects differing from `mean`, by Savage and Dickey's ratio.
  [[nodiscard]] double log_evidence(int first, int size, const VectorXd& mean,
                                    const VectorXd& variances) const;

  VectorXd effects;
  MatrixXd covariance;
};

/// The variance of the residuals, with an allowance for the effects that were fitted to them.
/// `usual` is a pool's, or 0.
double noise_variance_of(const Evidence& evidence, const Posterior& posterior,
                         const VectorXd& variances, double usual);

/// MacKay's update: a group's variance is the sum of its squared effects, over the number of them
/// that the evidence determines. Those two are sums over any number of series.
void update_variances(const Design& design, const VectorXd& squares, const VectorXd& determined,
                      double least, VectorXd& variances);

/// Takes the variance from each factor that has too little evidence, the weakest first, since two
/// factors that say the same would each seem needless. `added` is each term's evidence from
/// elsewhere. Returns for each term whether it is kept.
std::vector<bool> drop_unsupported(const Design& design, const Evidence& evidence,
                                   std::span<const double> added, VectorXd& variances);

/// What is learnt about one series.
struct SeriesEffects {
  Posterior posterior;
  VectorXd cycle;  ///< The effects of the year and the month that are to be taken out.
  std::vector<bool> is_supported;  ///< By term. The others' effects are 0.
  double new_word_variance = 0;    ///< Of the effect of a holiday that has not been met.
  struct Sibling {
    int member;
    double weight;
  };
  std::vector<Sibling> siblings;
};

/// For a series with no pool.
SeriesEffects effects_alone(const Design& design, Evidence& evidence);

/// The mean variance of the holidays' own effects.
double named_holiday_variance(const Design& design, const VectorXd& variances);

}  // namespace emmsp::forecasting
