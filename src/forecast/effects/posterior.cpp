#include "forecast/effects/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace emmsp::forecasting {
namespace {

/// It stands for none, and keeps the precision finite.
constexpr double no_variance = 1e-14;

}  // namespace

Posterior::Posterior(const Evidence& evidence, const VectorXd& mean, const VectorXd& variances) {
  MatrixXd system = evidence.precision() * evidence.gram;
  system.diagonal() += variances.cwiseInverse();
  covariance = inverse_of(system);
  effects = mean + product(covariance,
                           evidence.precision() * (evidence.side - product(evidence.gram, mean)));
}

VectorXd Posterior::determined(const VectorXd& variances) const {
  return (1 - covariance.diagonal().array() / variances.array()).max(0);
}

double Posterior::log_evidence(int first, int size, const VectorXd& mean,
                               const VectorXd& variances) const {
  double at_prior = 0;
  for (int i = first; i < first + size; ++i) at_prior -= std::log(variances[i]) / 2;
  return at_prior - log_density_at_zero((effects - mean).segment(first, size),
                                        covariance.block(first, first, size, size));
}

double noise_variance_of(const Evidence& evidence, const Posterior& posterior,
                         const VectorXd& variances, double usual) {
  const VectorXd& effects = posterior.effects;
  const double left =
      evidence.squares + effects.dot(product(evidence.gram, effects) - 2 * evidence.side);
  const double free_rows = std::max(evidence.rows - posterior.determined(variances).sum(), 1.0);
  const double added_rows = usual > 0 ? prior_noise_rows : 0;
  return std::max((std::max(left, gram_rounding * evidence.squares) + added_rows * usual) /
                      (free_rows + added_rows),
                  least_noise * least_noise);
}

void update_variances(const Design& design, const VectorXd& squares, const VectorXd& determined,
                      double least, VectorXd& variances) {
  using Kind = RegressorGroup::Kind;
  for (const auto& [kind, first, count] : design.groups()) {
    const double number = determined.segment(first, count).sum();
    if (number < least_determined || variances[first] == no_variance) continue;
    const double variance =
        (squares.segment(first, count).sum() + prior_effects * least) / (number + prior_effects);
    for (int i = first; i < first + count; ++i) {
      variances[i] = kind == Kind::words || kind == Kind::word_details
                         ? (word_degrees * variance + squares[i]) / (word_degrees + determined[i])
                         : variance;
    }
  }
}

std::vector<bool> drop_unsupported(const Design& design, const Evidence& evidence,
                                   std::span<const double> added, VectorXd& variances) {
  std::vector<bool> is_kept(design.terms(), true);
  const VectorXd none = VectorXd::Zero(design.size());
  while (true) {
    const Posterior posterior(evidence, none, variances);
    int weakest = -1;
    double lowest = 0;
    for (int term = days_term; term < design.terms(); ++term) {
      if (!is_kept[term] || term == holidays_term || design.size_of(term) == 0) continue;
      const double margin =
          posterior.log_evidence(design.first_of(term), design.size_of(term), none, variances) +
          (added.empty() ? 0 : added[term]) -
          (term == days_term ? strong_evidence : least_evidence);
      if (margin >= lowest) continue;
      weakest = term;
      lowest = margin;
    }
    if (weakest < 0) return is_kept;
    is_kept[weakest] = false;
    variances.segment(design.first_of(weakest), design.size_of(weakest)).setConstant(no_variance);
  }
}

double named_holiday_variance(const Design& design, const VectorXd& variances) {
  for (const RegressorGroup& group : design.groups()) {
    const int place = group.first - design.first_of(holidays_term);
    if (group.kind == RegressorGroup::Kind::words && place >= 0 &&
        place < design.size_of(holidays_term) && design.holidays.slot_count > 0)
      return variances.segment(group.first, group.count).mean();
  }
  return 0;
}

SeriesEffects effects_alone(const Design& design, Evidence& evidence) {
  const VectorXd none = VectorXd::Zero(design.size());
  VectorXd variances = first_variances(design);
  for (int round = 0; round < variance_updates; ++round) {
    const Posterior posterior(evidence, none, variances);
    evidence.noise_variance = noise_variance_of(evidence, posterior, variances, 0);
    update_variances(design, posterior.effects.cwiseAbs2(), posterior.determined(variances),
                     least_shared_variance, variances);
  }
  // A drift rests on the few latest weeks, so a slight one adds more noise than it removes.
  const Posterior drifting(evidence, none, variances);
  for (const auto& [kind, first, count] : design.groups()) {
    if (kind == RegressorGroup::Kind::drift &&
        drifting.log_evidence(first, count, none, variances) < drift_evidence)
      variances.segment(first, count).setConstant(no_variance);
  }
  SeriesEffects found;
  found.is_supported = drop_unsupported(design, evidence, {}, variances);
  found.posterior = Posterior(evidence, none, variances);
  found.new_word_variance = named_holiday_variance(design, variances);
  // Without factors, the members learn a lone series' year as well as the regression would.
  const bool has_factors = std::find(found.is_supported.begin() + first_factor_term,
                                     found.is_supported.end(), true) != found.is_supported.end();
  found.cycle = (has_factors ? 1 : 0) * found.posterior.effects.segment(design.first_of(cycle_term),
                                                                        design.size_of(cycle_term));
  return found;
}

}  // namespace emmsp::forecasting
