#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/oracle.hpp"

namespace emmsp::oracle {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

double middle_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

double middle_of(const VectorXd& values) {
  return middle_of(std::vector<double>(values.begin(), values.end()));
}

VectorXd slice(const std::vector<double>& values, int begin, int count) {
  return Eigen::Map<const VectorXd>(&values[begin], count);
}

double deviation(const VectorXd& values) {
  if (values.minCoeff() == values.maxCoeff()) return 0;
  return std::sqrt((values.array() - values.mean()).square().mean());
}

void append_columns(MatrixXd& matrix, const MatrixXd& more) {
  matrix.conservativeResize(Eigen::NoChange, matrix.cols() + more.cols());
  matrix.rightCols(more.cols()) = more;
}

/// A row for each lag.
MatrixXd factor_features(const Data& data, const Request& request, const std::vector<int>& lags) {
  const int tail = std::min(request.window, request.period);
  const int length = tail + request.horizon;
  const auto rows = static_cast<int>(lags.size());
  MatrixXd all(rows, 0);
  for (const auto& factor : data.factors) {
    MatrixXd block(rows, length + 1);
    for (int row = 0; row < rows; ++row) {
      const int end = request.origin - lags[row];
      const double mean = slice(factor, end - request.window, request.window).mean();
      for (int i = 0; i < length; ++i) block(row, i) = factor[end - tail + i] - mean;
      block(row, length) = slice(factor, end, request.horizon).mean() * std::sqrt(request.horizon);
    }
    double variance = 0;
    for (int i = 0; i < length; ++i) variance += std::pow(deviation(block.col(i)), 2) / length;
    const VectorXd known = slice(factor, 0, request.origin + request.horizon);
    const double range = known.maxCoeff() - known.minCoeff();
    if (range > 0 && std::sqrt(variance) > 1e-9 * range)
      append_columns(all, block / std::sqrt(variance));
  }
  return all;
}

/// Each value before the origin becomes the mean of its quarter of those.
MatrixXd with_past_in_blocks(MatrixXd factors, const Request& request) {
  const int tail = std::min(request.window, request.period);
  for (int first = 0; first < factors.cols(); first += tail + request.horizon + 1) {
    for (int quarter = 0; quarter < 4; ++quarter) {
      const int begin = tail * quarter / 4;
      const int end = tail * (quarter + 1) / 4;
      for (int row = 0; row < factors.rows() && begin < end; ++row) {
        auto values = factors.row(row).segment(first + begin, end - begin);
        values.setConstant(values.mean());
      }
    }
  }
  return factors;
}

/// The kept neighbours, and then the query, which has no weight.
struct Training {
  std::vector<int> lags;
  VectorXd weights;
  MatrixXd factors;
};

Training choose(const Data& data, const Request& request) {
  auto scored = search(data, request, engine::FitKind::ridge);
  std::sort(scored.begin(), scored.end(),
            [](const Scored& a, const Scored& b) { return a.lag < b.lag; });
  const auto count = static_cast<int>(scored.size());
  std::vector<int> lags(count + 1, 0);
  VectorXd distance(count);
  for (int i = 0; i < count; ++i) {
    lags[i] = scored[i].lag;
    distance[i] = 1 - scored[i].r + 1e-6;
  }
  const MatrixXd factors = factor_features(data, request, lags);
  if (factors.cols() > 0) {
    VectorXd gap(count);
    for (int i = 0; i < count; ++i)
      gap[i] = (factors.row(i) - factors.row(count)).squaredNorm() / factors.cols();
    const double usual = middle_of(distance);
    const double usual_gap = middle_of(gap) + 1e-12;
    for (int i = 0; i < count; ++i)
      distance[i] = static_cast<float>(distance[i] / usual + gap[i] / usual_gap);
  }

  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return distance[a] < distance[b]; });
  const int kept = std::min(count, request.neighbors);
  order.resize(kept);
  order.push_back(count);
  Training training{{}, VectorXd(kept), MatrixXd(kept + 1, factors.cols())};
  for (int row = 0; row <= kept; ++row) {
    training.lags.push_back(lags[order[row]]);
    training.factors.row(row) = factors.row(order[row]);
    if (row < kept) training.weights[row] = 1 / distance[order[row]];
  }
  training.weights /= training.weights.sum();
  return training;
}

MatrixXd minus_row(const MatrixXd& matrix, const MatrixXd& row) {
  return matrix - row.replicate(matrix.rows(), 1);
}

}  // namespace

Fit affine(const Data& data, const Request& request) {
  auto best = search(data, request, engine::FitKind::affine);
  best.resize(std::min<std::size_t>(best.size(), request.neighbors));
  if (best.empty()) return {std::vector(request.horizon, data.values[request.origin - 1]), {}};
  Fit fit{std::vector<double>(request.horizon), {}};
  const VectorXd query = slice(data.values, request.origin - request.window, request.window);
  for (const Scored& match : best) {
    const int end = request.origin - match.lag;
    const VectorXd window = slice(data.values, end - request.window, request.window);
    const VectorXd centred = window.array() - window.mean();
    const double slope =
        centred.dot(VectorXd(query.array() - query.mean())) / centred.squaredNorm();
    for (int h = 0; h < request.horizon; ++h) {
      fit.forecast[h] += slope * (data.values[end + h] - window.mean()) / best.size();
    }
  }
  for (double& value : fit.forecast) value += query.mean();
  return fit;
}

Fit ridge(const Data& data, const Request& request) {
  const Training training = choose(data, request);
  VectorXd w = training.weights;
  const auto kept = static_cast<int>(w.size());
  const auto window_of = [&](int row) {
    return slice(data.values, request.origin - training.lags[row] - request.window, request.window);
  };
  VectorXd s(kept + 1);
  for (int row = 0; row <= kept; ++row) s[row] = deviation(window_of(row));
  double floor = std::max(middle_of(VectorXd(s.head(kept))), s[kept]);
  if (floor == 0) floor = s.maxCoeff() > 0 ? s.maxCoeff() : 1;

  // Each feature's youngest and oldest value, as the k-th from the end.
  std::vector<std::pair<int, int>> ages;
  for (int age = 1, width = 1; age <= request.window; age += width) {
    if (request.window > 48 && age > 16 * width) width *= 2;
    ages.emplace_back(age, std::min(age + width - 1, request.window));
  }
  MatrixXd z(kept + 1, ages.size());
  MatrixXd y(kept, request.horizon);
  for (int row = 0; row <= kept; ++row) {
    s[row] = std::hypot(s[row], floor);
    const VectorXd window = window_of(row);
    const double mean = window.mean();
    for (int j = 0; j < z.cols(); ++j) {
      const auto [youngest, oldest] = ages[j];
      const int width = oldest - youngest + 1;
      const double of_block =
          (window.segment(request.window - oldest, width).array() - mean).mean();
      z(row, j) = of_block / s[row] * std::sqrt(2.0 * width / (youngest + oldest));
    }
    for (int h = 0; h < request.horizon && row < kept; ++h) {
      y(row, h) = (data.values[request.origin - training.lags[row] + h] - mean) / s[row];
    }
  }
  const auto mean_row = [&](const MatrixXd& matrix) -> MatrixXd {
    return MatrixXd(w.transpose()) * MatrixXd(matrix.topRows(kept));
  };
  const MatrixXd apart = minus_row(z, mean_row(z)).cwiseAbs2();
  const double v = mean_row(apart).cwiseMax(apart.row(kept) / 4).sum() + 1e-12;
  if (training.factors.cols() > 0)
    append_columns(z, 1.5 * std::sqrt(v / training.factors.cols()) *
                          with_past_in_blocks(training.factors, request));
  MatrixXd slots = MatrixXd::Zero(kept + 1, request.slots);
  for (int row = 0; row <= kept && request.slots > 0; ++row) {
    slots(row, training.lags[row] / request.period % request.slots) = 0.5 * std::sqrt(v);
  }
  append_columns(z, slots);

  for (int pass = 0;; ++pass) {
    const MatrixXd zc = minus_row(z, mean_row(z));
    const MatrixXd yc = minus_row(y, mean_row(y));
    const MatrixXd past = zc.topRows(kept);
    const MatrixXd weighted = (w.asDiagonal() * past).transpose();
    MatrixXd system = weighted * past;
    system.diagonal().array() += v * w.squaredNorm();
    const MatrixXd fitted = zc * MatrixXd(system.llt().solve(MatrixXd(weighted * yc)));
    const MatrixXd residuals = (yc - fitted.topRows(kept)).cwiseAbs();
    if (pass == 1) {
      const MatrixXd forecast =
          window_of(kept).mean() + s[kept] * (mean_row(y) + fitted.row(kept)).array();
      const MatrixXd spread = s[kept] * mean_row(residuals);
      return {{forecast.data(), forecast.data() + request.horizon},
              {spread.data(), spread.data() + request.horizon}};
    }
    const VectorXd misfit = residuals.rowwise().mean();
    w = w.cwiseQuotient(misfit.cwiseMax(0.5 * middle_of(misfit) + 1e-12));
    w /= w.sum();
  }
}

}  // namespace emmsp::oracle
