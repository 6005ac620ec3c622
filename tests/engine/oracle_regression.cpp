#include "engine/oracle_regression.hpp"

#include <Eigen/LU>

#include <algorithm>
#include <cmath>

namespace emmsp::oracle {
namespace {

/// One-step errors, which are 0 in a gap and where the phase is new.
struct FilterErrors {
  FilterErrors(const RegressionProblem& problem, const Eigen::VectorXd& weights)
      : errors(Eigen::MatrixXd::Zero(weights.size(), std::ssize(problem.columns))),
        is_used(Eigen::VectorXd::Zero(weights.size())) {
    for (int column = 0; column < errors.cols(); ++column) {
      double level = 0;
      double total = 0;
      std::vector<double> season(problem.period);
      std::vector<double> seen(problem.period);
      for (int t = 0; t < errors.rows(); ++t) {
        if (weights(t) == 0) continue;
        const int phase = t % problem.period;
        const double error = problem.columns[column][t] - level - season[phase];
        is_used(t) = seen[phase] > 0 ? 1 : 0;
        errors(t, column) = is_used(t) * error;
        total += weights(t);
        seen[phase] += weights(t);
        const double gain = weights(t) * std::max(2 / (problem.memory + 1), 1 / total);
        level += gain * error;
        if (problem.period > 1)
          season[phase] += weights(t) * std::max(0.05, 1 / seen[phase]) * (1 - gain) * error;
      }
    }
  }

  Eigen::MatrixXd errors;
  Eigen::VectorXd is_used;
};

}  // namespace

RegressionAnswer regress(const RegressionProblem& problem, int solves) {
  const auto rows = std::ssize(problem.columns[0]);
  const auto size = std::ssize(problem.priors);
  Eigen::VectorXd weights(rows);
  for (int t = 0; t < rows; ++t) weights(t) = std::isnan(problem.columns[0][t]) ? 0 : 1;
  Eigen::VectorXd effects(size);
  for (int i = 0; i < size; ++i) effects(i) = problem.priors[i].mean;

  RegressionAnswer answer;
  Eigen::MatrixXd gram;
  for (int pass = 0; pass <= solves; ++pass) {
    if (pass > 0) {
      const double precision = 1 / std::pow(answer.fit.noise, 2);
      Eigen::MatrixXd system = precision * gram.bottomRightCorner(size, size);
      Eigen::VectorXd side = precision * gram.col(0).tail(size);
      for (int i = 0; i < size; ++i) {
        system(i, i) += 1e-5 * system(i, i) + problem.priors[i].precision;
        side(i) += problem.priors[i].precision * problem.priors[i].mean;
      }
      effects = system.fullPivLu().solve(side);
    }
    const FilterErrors before(problem, weights);
    const Eigen::VectorXd left =
        before.errors.col(0) - before.errors.rightCols(size).lazyProduct(effects);
    const double used = std::max(before.is_used.sum(), 1.0);
    const double limit = 1.7 * std::max(1.25 * left.lpNorm<1>() / used, 1e-3);
    for (int t = 0; pass > 0 && t < rows; ++t) {
      if (before.is_used(t) > 0) weights(t) = std::min(1.0, limit / std::abs(left(t)));
    }
    const double noise = std::max(std::sqrt(weights.dot(left.cwiseAbs2()) / used), 1e-3);
    const Eigen::VectorXd residuals = weights.cwiseProduct(left) / noise;
    const double products = residuals.head(rows - 1).dot(residuals.tail(rows - 1));
    const double lasting = products > 0 ? std::min(products / residuals.squaredNorm(), 0.97) : 0;
    const double whole = before.errors.col(0).tail(problem.recent_rows).lpNorm<1>();
    answer.residuals.assign(residuals.begin(), residuals.end());
    answer.fit = {static_cast<int>(before.is_used.sum()), noise, (1 - lasting) / (1 + lasting),
                  whole > 0 ? 1 - left.tail(problem.recent_rows).lpNorm<1>() / whole : 0};
    const Eigen::MatrixXd errors =
        weights.cwiseSqrt().asDiagonal() * FilterErrors(problem, weights).errors;
    gram = errors.transpose().lazyProduct(errors);
  }
  for (int i = 0; i <= size; ++i) answer.gram.emplace_back(gram.col(i).begin(), gram.col(i).end());
  return answer;
}

}  // namespace emmsp::oracle
