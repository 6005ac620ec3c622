#include "forecast/effects/pool_prior.hpp"

#include <algorithm>
#include <cmath>

namespace emmsp::forecasting {
namespace {

double median_noise_variance(std::span<const Evidence> members) {
  std::vector<double> variances;
  for (const Evidence& member : members) {
    if (member.rows > 0) variances.push_back(member.noise_variance);
  }
  if (variances.empty()) return 0;
  const auto middle = variances.begin() + std::ssize(variances) / 2;
  std::nth_element(variances.begin(), middle, variances.end());
  return *middle;
}

}  // namespace

PoolPrior::PoolPrior(const Design& design, std::span<Evidence> core, double redundancy,
                     std::size_t members, const Workers& workers)
    : design_(design),
      shared_variances_(first_variances(design)),
      own_variances_(first_departure_share * shared_variances_),
      departures_(MatrixXf::Zero(design.size(), static_cast<Eigen::Index>(members))),
      usual_noise_variance_(median_noise_variance(core)) {
  const VectorXd none = VectorXd::Zero(design.size());
  std::vector<Posterior> own(core.size());
  Evidence shared;
  for (int round = 0;; ++round) {
    shared = shared_evidence(core, redundancy, workers, own);
    shared_ = Posterior(shared, none, shared_variances_);
    find_departures(core, workers, own);
    if (round == variance_updates) break;
    update_variances(design, shared_.effects.cwiseAbs2(), shared_.determined(shared_variances_),
                     least_shared_variance, shared_variances_);
    VectorXd determined = none;
    for (const Posterior& posterior : own) determined += posterior.determined(own_variances_);
    update_variances(design, departures_.cast<double>().rowwise().squaredNorm(), determined,
                     least_departure_variance, own_variances_);
  }

  // A factor that lifts some series and lowers others has no shared effect, but is supported.
  std::vector<double> of_members(design.terms());
  workers.for_each("emmsp::forecast::weigh_evidence", of_members.size(), [&](std::size_t index) {
    const auto term = static_cast<int>(index);
    if (term < days_term || design.size_of(term) == 0) return;
    for (const Posterior& posterior : own) {
      of_members[term] += posterior.log_evidence(design.first_of(term), design.size_of(term),
                                                 shared_.effects, own_variances_) /
                          redundancy;
    }
  });
  is_supported_ = drop_unsupported(design, shared, of_members, shared_variances_);
  shared_ = Posterior(shared, none, shared_variances_);
  const VectorXd unlike = unlike_share * first_variances(design);
  for (int i = 0; i < design.size(); ++i) {
    wide_priors_.push_back(
        {shared_.effects[i], 1 / (own_variances_[i] + shared_.covariance(i, i) + unlike[i])});
  }
}

/// With a member's departure integrated out, its Gram matrix G becomes G - G C G, where C is the
/// departure's covariance. That equals P - P C P for the prior's precision P, which is diagonal.
Evidence PoolPrior::shared_evidence(std::span<const Evidence> core, double redundancy,
                                    const Workers& workers, std::vector<Posterior>& own) const {
  const VectorXd none = VectorXd::Zero(design_.size());
  workers.for_each("emmsp::forecast::solve_members", core.size(),
                   [&](std::size_t i) { own[i] = Posterior(core[i], none, own_variances_); });
  const VectorXd precisions = own_variances_.cwiseInverse();
  Evidence shared{.gram = MatrixXd::Zero(none.size(), none.size()), .side = none, .rows = 1};
  for (const Posterior& posterior : own) {
    shared.gram -= posterior.covariance;
    shared.gram.diagonal() += own_variances_;
    shared.side += posterior.effects;
  }
  shared.gram = precisions.asDiagonal() * shared.gram * precisions.asDiagonal();
  shared.side.array() *= precisions.array();
  shared.independence = 1 / redundancy;
  return shared;
}

/// `own` comes with the effects under a prior mean of 0, and leaves with those under the shared.
void PoolPrior::find_departures(std::span<Evidence> core, const Workers& workers,
                                std::vector<Posterior>& own) {
  const VectorXd pull = shared_.effects.cwiseQuotient(own_variances_);
  workers.for_each("emmsp::forecast::find_departures", core.size(), [&](std::size_t i) {
    own[i].effects += product(own[i].covariance, pull);
    departures_.col(static_cast<Eigen::Index>(i)) =
        (own[i].effects - shared_.effects).cast<float>();
    core[i].noise_variance =
        noise_variance_of(core[i], own[i], own_variances_, usual_noise_variance_);
  });
}

/// The engine measures the noise about effects that were fitted to the same rows, which in a short
/// series makes it far too small.
void PoolPrior::correct_noise(Evidence& evidence) const {
  if (evidence.rows == 0 || evidence.rows >= rows_per_effect * design_.size()) return;
  evidence.noise_variance =
      noise_variance_of(evidence, Posterior(evidence, shared_.effects, own_variances_),
                        own_variances_, usual_noise_variance_);
}

void PoolPrior::add_member(std::size_t member, Evidence& evidence) {
  correct_noise(evidence);
  departures_.col(static_cast<Eigen::Index>(member)) =
      (Posterior(evidence, shared_.effects, own_variances_).effects - shared_.effects)
          .cast<float>();
}

void PoolPrior::settle(std::span<const Evidence> core, const Workers& workers) {
  if (departures_.cols() < fewest_members_for_siblings) return;
  siblings_ = Siblings(departures_);
  departures_.resize(0, 0);
  std::vector<VectorXd> means(core.size());
  std::vector<VectorXd> squares(core.size());
  std::vector<VectorXd> determined(core.size());
  const VectorXd least = least_sibling_share * own_variances_;
  for (int round = 0; round < sibling_updates; ++round) {
    workers.for_each("emmsp::forecast::solve_members", core.size(), [&](std::size_t i) {
      if (round == 0) {
        means[i] = siblings_.mean_with(
            shared_.effects, siblings_.weights(core[i], shared_.effects, static_cast<int>(i)));
      }
      const Posterior posterior(core[i], means[i], own_variances_);
      squares[i] = (posterior.effects - means[i]).cwiseAbs2();
      determined[i] = posterior.determined(own_variances_);
    });
    for (std::size_t i = 1; i < core.size(); ++i) {
      squares[0] += squares[i];
      determined[0] += determined[i];
    }
    update_variances(design_, squares[0], determined[0], least_departure_variance, own_variances_);
    own_variances_ = own_variances_.cwiseMax(least);
  }
}

/// The multiple of a prior's year that the series' own values bear out. An unrelated series has
/// none of it.
double PoolPrior::cycle_share(const Evidence& evidence, const VectorXd& mean,
                              VectorXd others) const {
  const int first = design_.first_of(cycle_term);
  const int size = design_.size_of(cycle_term);
  VectorXd cycle = VectorXd::Zero(design_.size());
  cycle.segment(first, size) = mean.segment(first, size);
  others.segment(first, size).setZero();
  const VectorXd along = evidence.precision() * product(evidence.gram, cycle);
  const double prior = 1 / (cycle_share_deviation * cycle_share_deviation);
  const double share =
      (prior + evidence.precision() * evidence.side.dot(cycle) - along.dot(others)) /
      (prior + along.dot(cycle));
  return share < least_cycle_share ? 0 : std::min(share, 1.0);
}

SeriesEffects PoolPrior::effects_of(Evidence& evidence, int member) const {
  correct_noise(evidence);
  const VectorXf weights = siblings_.weights(evidence, shared_.effects, member);
  const VectorXd mean = siblings_.mean_with(shared_.effects, weights);
  SeriesEffects found{Posterior(evidence, mean, own_variances_), {}, is_supported_, 0, {}};
  for (int term = first_factor_term; term < design_.terms(); ++term) {
    if (is_supported_[term]) continue;
    found.is_supported[term] =
        found.posterior.log_evidence(design_.first_of(term), design_.size_of(term), mean,
                                     own_variances_) > strong_evidence;
  }
  found.posterior.covariance += shared_.covariance;
  found.new_word_variance = named_holiday_variance(design_, shared_variances_ + own_variances_);
  // A series' own part of the year is left to the members, whose trials can judge it.
  found.cycle = cycle_share(evidence, mean, found.posterior.effects) *
                mean.segment(design_.first_of(cycle_term), design_.size_of(cycle_term));
  for (int other = 0; other < weights.size(); ++other) {
    if (weights[other] >= least_named_weight) found.siblings.push_back({other, weights[other]});
  }
  return found;
}

std::size_t PoolPrior::bytes() const {
  return sizeof(double) * shared_.covariance.size() + siblings_.bytes();
}

}  // namespace emmsp::forecasting
