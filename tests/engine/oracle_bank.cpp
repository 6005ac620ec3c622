// The filter bank without a Kalman filter: each filter is a Gaussian process, solved densely.
#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <functional>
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
  double drift = 0;
  double flatness = 0;  ///< The errors' squared mean size over their mean loss.
  double is_steady = 0;
};

/// The standard errors follow one by one. That of a gap is 0, and a large one is clipped.
Opinion opinion_of(const MatrixXd& root, const Filter& filter, double cycle, const Points& points,
                   const VectorXd& plain) {
  const int n = static_cast<int>(points.readings.size());
  const int horizon = static_cast<int>(root.rows()) - n;
  VectorXd errors = VectorXd::Zero(n);
  double jumps = 0, loss = 0, recent_loss = 0, recent_clipped = 0, memory = 0, log_variances = 0;
  double size = 0, sizes = 0;
  int count = 0, streak = 0, far_errors = 0;
  for (int t = 1; t < n; ++t) {
    if (std::isnan(points.readings(t))) continue;
    size = std::max(size, std::abs(plain(t)));
    const double error =
        (points.readings(t) - jumps - root.row(t).head(n).dot(errors)) / root(t, t);
    const bool is_wild = points.readings(t) != points.repaired(t);
    const bool waits = count < 6 || (filter.awaits_cycle && t < cycle && !is_wild);
    const double limit =
        waits ? HUGE_VAL : 2.25 * std::sqrt(recent_clipped / memory) + 3e-5 * size / root(t, t);
    const double clipped = std::clamp(error, -limit, limit);
    const int side = (error > limit) - (error < -limit);
    streak = side * streak > 0 ? streak + side : side;
    far_errors = std::abs(error) > 1.5 * limit ? far_errors + 1 : 0;
    if (static_cast<float>(std::abs(streak)) >= filter.patience &&
        (std::abs(streak) > 2 || far_errors > 1)) {
      jumps += error * root(t, t);
      streak = 0;
    } else {
      errors(t) = clipped;
    }
    sizes += std::abs(clipped);
    const double huber = clipped * clipped + (is_wild ? 0 : 2 * clipped * (error - clipped));
    loss += huber;
    recent_loss = 0.93 * recent_loss + huber;
    recent_clipped = 0.93 * recent_clipped + clipped * clipped;
    memory = 0.93 * memory + 1;
    log_variances += 2 * std::log(root(t, t));
    ++count;
  }
  const double scale = (recent_loss / memory + loss / count) / 2 * (1 + 30.0 / (count + 5));
  // The drift's covariance with the value at time t is t times its variance.
  const VectorXd with_errors = root.topLeftCorner(n, n).triangularView<Eigen::Lower>().solve(
      VectorXd::LinSpaced(n, 0, filter.drift * (n - 1)));
  const double drift = with_errors.dot(errors);
  const double wander =
      0.3 * (filter.noise + filter.transient / (1 - std::pow(filter.persistence, 2))) +
      12 * filter.level + 144 * filter.slope;
  // The mixture tempers the likelihood, but not the prior.
  return {filter.prior * (1 + count / 200.0) - (count * std::log(loss) + log_variances) / 2,
          (root.bottomLeftCorner(horizon, n) * errors).array() + jumps,
          scale * root.bottomRightCorner(horizon, horizon).rowwise().squaredNorm(),
          drift,
          sizes * sizes / count / loss,
          std::abs(12 * drift) > 3 * std::sqrt(scale * wander) ? 1.0 : 0.0};
}

/// Its log likelihood is the tempered evidence of all the opinions.
Opinion mixture_of(const std::vector<Opinion>& opinions, double temper) {
  double best = -HUGE_VAL;
  for (const Opinion& one : opinions) best = std::max(best, temper * one.log_likelihood);
  double total = 0;
  VectorXd means = VectorXd::Zero(opinions[0].means.size());
  VectorXd squares = means;
  Eigen::Vector3d traits = Eigen::Vector3d::Zero();
  for (const Opinion& one : opinions) {
    const double weight = std::exp(temper * one.log_likelihood - best);
    total += weight;
    means += weight * one.means;
    traits += weight * Eigen::Vector3d(one.drift, one.flatness, one.is_steady);
    squares += weight * (one.variances + one.means.cwiseAbs2());
  }
  means /= total;
  return {best + std::log(total),
          means,
          squares / total - means.cwiseAbs2(),
          traits(0) / total,
          traits(1) / total,
          traits(2) / total};
}

/// What is added before a root is taken: nothing, unless the values come near 0.
double lift_of(const VectorXd& values) {
  if (values.minCoeff() < 0 || values.minCoeff() > 0.05 * values.mean()) return 0;
  const double change = std::abs(*std::find_if(values.begin(), values.end(), [&](double v) {
    return v != values(0);
  }) - values(0));
  return change * std::exp2(std::floor(std::log2(values.mean() / 4 / change) + 0.49));
}

/// A mixture on one scale, and the way from it to the series' units.
struct Scale {
  Opinion mixture;
  double log_odds;
  std::function<double(double)> back;
  /// The mean of `back` about a point, with noise of some variance.
  std::function<double(double, double)> mean;

  /// From `length` points, of which `count` gave an error.
  [[nodiscard]] Step step_at(int h, int length, int count) const {
    const double drifted = mixture.drift * h;
    const double doubt = std::pow(1.0 * h / length, 2) * mixture.variances(h) / 2;
    const double centre =
        mixture.means(h) - (h > 0 ? drifted * doubt / (doubt + drifted * drifted) : 0);
    const double normal =
        std::clamp((mixture.flatness - 0.57) / 0.03 * count / (count + 60), 0.0, 1.0);
    const double noise = std::min(mixture.variances(0), mixture.variances(h));
    Step step;
    for (std::size_t i = 0; i < probabilities.size(); ++i) {
      const double deviate = std::lerp(
          0.95 * student_4(probabilities[i]) / std::numbers::sqrt2,
          (1.18 - 0.18 * noise / mixture.variances(h)) * normal_quantile(probabilities[i]), normal);
      step.quantiles[i] = back(centre + deviate * std::sqrt(mixture.variances(h)));
    }
    step.mean = mean(
        centre, std::min(mixture.variances(0), mixture.variances(h)) / (1 + 30.0 / (count + 5)));
    return step;
  }

  static double normal_quantile(double probability) {
    double x = 0;
    for (int newton = 0; newton < 20; ++newton) {
      x -= (std::erfc(-x / std::numbers::sqrt2) / 2 - probability) *
           std::sqrt(2 * std::numbers::pi) * std::exp(x * x / 2);
    }
    return x;
  }
};

/// Each scale has a slope of 1 at the first point.
std::vector<Scale> scales_of(const Points& points, const std::vector<MatrixXd>& roots,
                             std::span<const Filter> filters, double cycle, int count) {
  const double first = points.repaired(0);
  const double temper = 1 / (1 + count / 200.0);
  std::vector<Scale> scales;
  const auto add = [&](std::size_t first_filter, const auto& map, const auto& slope,
                       const auto& back, const auto& mean) {
    const Points mapped{points.readings.unaryExpr(map), points.repaired.unaryExpr(map)};
    std::vector<Opinion> opinions;
    for (std::size_t i = first_filter; i < filters.size(); ++i) {
      opinions.push_back(
          opinion_of(roots[i], filters[i], cycle, mapped, points.repaired.array() - first));
    }
    const Opinion mixture = mixture_of(opinions, temper);
    double evidence = mixture.log_likelihood;
    for (int t = 1; t < points.readings.size(); ++t) {
      if (!std::isnan(points.readings(t))) evidence += temper * std::log(slope(points.repaired(t)));
    }
    scales.push_back({mixture, 0.3 * evidence, back, mean});
  };
  add(
      0, [=](double value) { return value - first; }, [](double) { return 1.0; },
      [=](double x) { return first + x; }, [=](double x, double) { return first + x; });
  const double lowest = points.repaired.minCoeff();
  const double highest = points.repaired.maxCoeff();
  if (lowest < 0) return scales;

  const double lift = lift_of(points.repaired);
  const double base = std::cbrt(first + lift);
  const double gain = 3 * base * base;
  const auto cubed = [=](double x, double variance) {
    const double root = base + x / gain;
    return std::max(std::pow(root, 3) + 3 * root * variance / (gain * gain), 0.0) - lift;
  };
  add(
      0, [=](double value) { return gain * (std::cbrt(value + lift) - base); },
      [=](double value) { return gain / 3 * std::pow(value + lift, -2.0 / 3); },
      [=](double x) { return cubed(x, 0); }, cubed);
  if (lowest == 0 || highest <= 1.5 * lowest) return scales;

  const auto grown = [=](double x) {
    const double past_bend = x / first - std::log(highest * highest / lowest / first);
    return past_bend > 0 ? highest * highest / lowest * (1 + past_bend)
                         : first * std::exp(x / first);
  };
  add(
      filters.size() - 16, [=](double value) { return first * std::log(value / first); },
      [=](double value) { return first / value; }, grown,
      [=](double x, double variance) { return grown(x) * (1 + variance / (2 * first * first)); });
  scales.back().log_odds += std::log(scales.back().mixture.is_steady);
  if (scales.back().mixture.is_steady < 0.1) scales.pop_back();
  return scales;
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
  Points points{VectorXd(n), VectorXd(n)};
  for (int t = 0; t < n; ++t) {
    const int at = request.start + t * block;
    const auto values = series.values.begin() + at;
    points.repaired(t) = std::accumulate(values, values + block, 0.0) / block;
    points.readings(t) = block > 1 ? points.repaired(t) : series.readings[at];
  }

  const int count = n - 1 - static_cast<int>(points.readings.array().isNaN().count());
  const std::vector<Scale> scales =
      scales_of(points, roots, filters, request.cycles.of[0].length, count);
  double best = -HUGE_VAL;
  for (const Scale& scale : scales) best = std::max(best, scale.log_odds);
  const auto odds_of = [&](const Scale& scale) {
    return scale.log_odds - best > std::log(0.01) ? std::exp(scale.log_odds - best) : 0;
  };
  double total = 0;
  for (const Scale& scale : scales) total += odds_of(scale);

  Distribution result{std::vector<Step>(request.target.horizon)};
  for (int h = 0; h < request.target.horizon; ++h) {
    Step& step = result.steps[h];
    step.quantiles.fill(step.mean = 0);
    for (const Scale& scale : scales) {
      const Step own = scale.step_at(h / block, n, count);
      for (std::size_t i = 0; i < probabilities.size(); ++i)
        step.quantiles[i] += odds_of(scale) / total * own.quantiles[i];
      step.mean += odds_of(scale) / total * own.mean;
    }
  }
  return result;
}

}  // namespace emmsp::oracle
