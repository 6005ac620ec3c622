#include "forecast/effects/linear_algebra.hpp"

#include <Eigen/Cholesky>

#include <algorithm>
#include <array>

namespace emmsp::forecasting {

namespace {

constexpr int small_size = 24;

/// Gauss-Jordan elimination on whole columns of a fixed length, which leaves minus the inverse.
EMMSP_EACH_INSTRUCTION_SET void sweep(double* cells, int size) {
  for (int k = 0; k < size; ++k) {
    double* own = cells + std::ptrdiff_t{k} * small_size;
    const double inverse = 1 / own[k];
    std::array<double, small_size> pivot;
    std::array<double, small_size> others;
    for (int i = 0; i < small_size; ++i) {
      pivot[i] = i == k ? -1 : own[i];
      others[i] = i == k ? 0 : 1;
    }
    for (int j = 0; j < size; ++j) {
      const double share = pivot[j] * inverse;
      double* column = cells + std::ptrdiff_t{j} * small_size;
      for (int i = 0; i < small_size; ++i) column[i] = column[i] * others[i] - share * pivot[i];
    }
    for (int i = 0; i < small_size; ++i) own[i] = inverse * pivot[i];
  }
}

/// It takes less time than Eigen's solvers spend on packing the matrix.
MatrixXd inverse_of_small(const MatrixXd& matrix) {
  const Eigen::Index size = matrix.rows();
  alignas(64) Eigen::Matrix<double, small_size, small_size> swept;
  swept.setZero().topLeftCorner(size, size) = matrix;
  sweep(swept.data(), static_cast<int>(size));
  return -swept.topLeftCorner(size, size);
}

}  // namespace

MatrixXd inverse_of(const MatrixXd& matrix) {
  if (matrix.rows() <= small_size) return inverse_of_small(matrix);
  // With A = L Lᵀ, the inverse of L is triangular too. Working a panel of columns at a time skips
  // its zeros, which makes this three times as fast as solving for the identity.
  constexpr Eigen::Index panel = 32;
  const Eigen::Index size = matrix.rows();
  const Eigen::LLT<MatrixXd> factors(matrix);
  MatrixXd inverse = MatrixXd::Identity(size, size);
  for (Eigen::Index first = 0; first < size; first += panel) {
    const Eigen::Index left = size - first;
    auto columns = inverse.block(first, first, left, std::min(panel, left));
    const auto lower = factors.matrixLLT().bottomRightCorner(left, left);
    lower.triangularView<Eigen::Lower>().solveInPlace(columns);
    lower.transpose().triangularView<Eigen::Upper>().solveInPlace(columns);
  }
  inverse.triangularView<Eigen::StrictlyUpper>() = inverse.transpose();
  return inverse;
}

double log_density_at_zero(const VectorXd& mean, const MatrixXd& covariance) {
  const Eigen::LLT<MatrixXd> factors(covariance);
  return -mean.dot(product(inverse_of(covariance), mean)) / 2 -
         factors.matrixLLT().diagonal().array().log().sum();
}

VectorXd product(const MatrixXd& matrix, const VectorXd& vector) { return matrix * vector; }

VectorXf dots_with_columns(const MatrixXf& matrix, const VectorXf& vector) {
  return matrix.transpose() * vector;
}

}  // namespace emmsp::forecasting
