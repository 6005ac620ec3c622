// The filter bank without a Kalman filter: each filter is a Gaussian process, solved densely.
#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/oracle_members.hpp"

namespace emmsp::oracle {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Of the values at the times below `size`.
MatrixXd covariance_of(const Filter& filter, const Cycles& cycles, int size) {
  // The level holds the sum of the slopes so far, and those are a stationary autoregression.
  MatrixXd sums = MatrixXd::Zero(size, size);
  MatrixXd all(size, size);
  for (int s = 0; s < size; ++s) {
    for (int t = 0; t < size; ++t) {
      const int apart = std::abs(s - t);
      if (s > 0 && t > 0) {
        sums(s, t) = sums(s - 1, t) + sums(s, t - 1) - sums(s - 1, t - 1) +
                     filter.slope * std::pow(filter.damping, apart + 2);
      }
      all(s, t) = 1e6 + (s == t ? filter.noise : 0) + filter.level * std::min(s, t) + sums(s, t) +
                  filter.drift * s * t +
                  filter.transient * std::pow(filter.persistence, apart) /
                      (1 - filter.persistence * filter.persistence);
    }
  }
  for (int c = 0; c < 2 && cycles.of[c].harmonics > 0; ++c) {
    const auto [length, harmonics] = cycles.of[c];
    const auto [variance, change, falloff] = filter.seasons[c];
    VectorXd shape = VectorXd::Zero(size);
    for (int apart = 0; apart < size; ++apart) {
      for (int j = 1; j <= harmonics; ++j) {
        shape(apart) += std::pow(j, -falloff) * std::cos(2 * std::numbers::pi * j * apart / length);
      }
    }
    for (int s = 0; s < size; ++s) {
      for (int t = 0; t < size; ++t) {
        all(s, t) +=
            (variance + change * std::min(s, t) / length) * shape(std::abs(s - t)) / shape(0);
      }
    }
  }
  return all;
}

/// The values are this factor times independent standard errors, one for each time.
MatrixXd root_of(const Filter& filter, const Cycles& cycles, int size) {
  return covariance_of(filter, cycles, size).llt().matrixL();
}

/// What the bank reads, less its first point.
struct Points {
  VectorXd readings;
  VectorXd repaired;
};

struct Opinion {
  double log_likelihood = 0;
  VectorXd means;
  VectorXd variances;
};

/// The standard errors follow one by one. That of a gap is 0, and a large one is clipped.
Opinion opinion_of(const MatrixXd& root, float patience, const Points& points,
                   const VectorXd& plain) {
  const int n = static_cast<int>(points.readings.size());
  const int horizon = static_cast<int>(root.rows()) - n;
  VectorXd errors = VectorXd::Zero(n);
  double jumps = 0, loss = 0, recent_loss = 0, recent_clipped = 0, memory = 0, log_variances = 0;
  double size = 0;
  int count = 0, streak = 0;
  for (int t = 1; t < n; ++t) {
    if (std::isnan(points.readings(t))) continue;
    size = std::max(size, std::abs(plain(t)));
    const double error =
        (points.readings(t) - jumps - root.row(t).head(n).dot(errors)) / root(t, t);
    const double limit =
        count < 6 ? HUGE_VAL : 2.25 * std::sqrt(recent_clipped / memory) + 3e-5 * size / root(t, t);
    const double clipped = std::clamp(error, -limit, limit);
    const int side = (error > limit) - (error < -limit);
    streak = side * streak > 0 ? streak + side : side;
    if (static_cast<float>(std::abs(streak)) >= patience) {
      jumps += error * root(t, t);
      streak = 0;
    } else {
      errors(t) = clipped;
    }
    const bool is_wild = points.readings(t) != points.repaired(t);
    const double huber = clipped * clipped + (is_wild ? 0 : 2 * clipped * (error - clipped));
    loss += huber;
    recent_loss = 0.93 * recent_loss + huber;
    recent_clipped = 0.93 * recent_clipped + clipped * clipped;
    memory = 0.93 * memory + 1;
    log_variances += 2 * std::log(root(t, t));
    ++count;
  }
  const double scale = (recent_loss / memory + loss / count) / 2 * (1 + 30.0 / (count + 5));
  return {-(count * std::log(loss) + log_variances) / 2,
          (root.bottomLeftCorner(horizon, n) * errors).array() + jumps,
          scale * root.bottomRightCorner(horizon, horizon).rowwise().squaredNorm()};
}

/// Its log likelihood is the tempered evidence of all the opinions.
Opinion mixture_of(const std::vector<Opinion>& opinions, double temper) {
  double best = -HUGE_VAL;
  for (const Opinion& one : opinions) best = std::max(best, temper * one.log_likelihood);
  double total = 0;
  VectorXd means = VectorXd::Zero(opinions[0].means.size());
  VectorXd squares = means;
  for (const Opinion& one : opinions) {
    const double weight = std::exp(temper * one.log_likelihood - best);
    total += weight;
    means += weight * one.means;
    squares += weight * (one.variances + one.means.cwiseAbs2());
  }
  means /= total;
  return {best + std::log(total), means, squares / total - means.cwiseAbs2()};
}

/// Of a unit of each factor: a ridge regression of standard errors, averaged over 16 filters.
VectorXd effects_of(const Repaired& series, const BankRequest& request,
                    const std::vector<MatrixXd>& roots) {
  const int n = request.target.origin - request.start;
  const int factors = static_cast<int>(series.factors.size());
  std::vector<Opinion> opinions;
  int count = 0;
  for (const MatrixXd& root : std::span(roots).first(16)) {
    MatrixXd errors = MatrixXd::Zero(n, factors + 1);
    double log_variances = 0;
    count = 0;
    for (int t = 1; t < n; ++t) {
      if (std::isnan(series.readings[request.start + t])) continue;
      ++count;
      log_variances += 2 * std::log(root(t, t));
      for (int c = 0; c <= factors; ++c) {
        const double* column = &(c < factors ? series.factors[c] : series.values)[request.start];
        errors(t, c) =
            (column[t] - column[0] - root.row(t).head(n).dot(errors.col(c))) / root(t, t);
      }
    }
    const MatrixXd products = errors.transpose().lazyProduct(errors);
    const VectorXd cross = products.col(factors).head(factors);
    const double total = products(factors, factors);
    const auto ridge = [&](double penalty) -> VectorXd {
      MatrixXd system = products.topLeftCorner(factors, factors);
      system.diagonal() *= 1 + penalty;
      return system.llt().solve(cross);
    };
    const double left = 1 - cross.dot(ridge(1e-4)) / total;
    const double chance = 1.0 * factors / count;
    const VectorXd effects = ridge(1e-4 + chance * left / std::max(1 - left - chance, 1e-6));
    opinions.push_back(
        {-(count * std::log(total - cross.dot(effects)) + log_variances) / 2, effects, effects});
  }
  return mixture_of(opinions, 1 / (1 + count / 200.0)).means;
}

/// What is added before a root is taken: nothing, unless the values come near 0.
double lift_of(const VectorXd& values) {
  if (values.minCoeff() < 0 || values.minCoeff() > 0.05 * values.mean()) return 0;
  const double change = std::abs(*std::find_if(values.begin(), values.end(), [&](double v) {
    return v != values(0);
  }) - values(0));
  return change * std::exp2(std::floor(std::log2(values.mean() / 4 / change) + 0.49));
}

}  // namespace

std::vector<double> gaussian_mean(const Filter& filter, const Cycles& cycles,
                                  std::span<const double> values, int horizon) {
  const int n = static_cast<int>(values.size());
  const MatrixXd all = covariance_of(filter, cycles, n + horizon);
  const VectorXd known = Eigen::Map<const VectorXd>(values.data(), n).array() - values[0];
  const MatrixXd past = all.topLeftCorner(n, n);
  const VectorXd means =
      (all.bottomLeftCorner(horizon, n) * past.llt().solve(known)).array() + values[0];
  return {means.begin(), means.end()};
}

Distribution filter_bank(const Repaired& series, const BankRequest& request,
                         std::span<const Filter> filters) {
  const int block = request.block;
  const int n = (request.target.origin - request.start) / block;
  std::vector<MatrixXd> roots;
  roots.reserve(filters.size());
  for (const Filter& filter : filters) {
    roots.push_back(
        root_of(filter, request.cycles, n + (request.target.horizon + block - 1) / block));
  }
  const VectorXd effects = request.uses_factors ? effects_of(series, request, roots) : VectorXd();
  const auto of_factors = [&](int position) {
    double sum = 0;
    for (int f = 0; f < effects.size(); ++f) {
      sum += effects(f) * (series.factors[f][position] - series.factors[f][request.start]);
    }
    return sum;
  };
  Points points{VectorXd(n), VectorXd(n)};
  for (int t = 0; t < n; ++t) {
    const int at = request.start + t * block;
    const auto values = series.values.begin() + at;
    points.repaired(t) = std::accumulate(values, values + block, 0.0) / block - of_factors(at);
    points.readings(t) = block > 1 ? points.repaired(t) : series.readings[at] - of_factors(at);
  }

  const double first = points.repaired(0);
  const double temper =
      1 / (1 + static_cast<double>(n - 1 - points.readings.array().isNaN().count()) / 200);
  const auto on_scale = [&](const auto& map) {
    const Points mapped{points.readings.unaryExpr(map), points.repaired.unaryExpr(map)};
    std::vector<Opinion> opinions;
    opinions.reserve(filters.size());
    for (std::size_t i = 0; i < filters.size(); ++i) {
      opinions.push_back(
          opinion_of(roots[i], filters[i].patience, mapped, points.repaired.array() - first));
    }
    return mixture_of(opinions, temper);
  };
  const Opinion plain = on_scale([&](double value) { return value - first; });

  // The roots' scale has a slope of 1 at the first point.
  const double lift = lift_of(points.repaired);
  const double base = std::cbrt(first + lift);
  const double slope = 3 * base * base;
  Opinion rooted = plain;
  double root_share = 0;
  if (points.repaired.minCoeff() >= 0) {
    rooted = on_scale([&](double value) { return slope * (std::cbrt(value + lift) - base); });
    double log_odds = rooted.log_likelihood - plain.log_likelihood;
    for (int t = 1; t < n; ++t) {
      if (std::isnan(points.readings(t))) continue;
      log_odds += temper * std::log(slope / 3 * std::pow(points.repaired(t) + lift, -2.0 / 3));
    }
    root_share = 1 / (1 + std::exp(-0.3 * log_odds));
  }

  Distribution result{std::vector<Step>(request.target.horizon)};
  for (int step = 0; step < request.target.horizon; ++step) {
    const int h = step / block;
    const auto blend = [&](double own, double cubed) {
      return (1 - root_share) * (first + own) + root_share * (std::max(cubed, 0.0) - lift) +
             of_factors(request.target.origin + step);
    };
    const double root = base + rooted.means(h) / slope;
    const double deviation = std::sqrt(rooted.variances(h)) / slope;
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
      const double deviate = 0.95 * student_4(probabilities[i]) / std::numbers::sqrt2;
      result.steps[step].quantiles[i] =
          blend(plain.means(h) + deviate * std::sqrt(plain.variances(h)),
                std::pow(root + deviate * deviation, 3));
    }
    result.steps[step].mean =
        blend(plain.means(h), std::pow(root, 3) + 3 * root * deviation * deviation);
  }
  return result;
}

}  // namespace emmsp::oracle
