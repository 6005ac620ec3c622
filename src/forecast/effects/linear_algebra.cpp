#include "forecast/effects/linear_algebra.hpp"

#include <Eigen/Cholesky>

#include <algorithm>

namespace emmsp::forecasting {

namespace {

constexpr int small_size = 24;

/// Gauss-Jordan elimination on whole columns of a fixed length. For a small matrix that takes less
/// time than Eigen's solvers spend on packing it.
MatrixXd inverse_of_small(const MatrixXd& matrix) {
  using Column = Eigen::Array<double, small_size, 1>;
  const Eigen::Index size = matrix.rows();
  Eigen::Array<double, small_size, small_size> swept;
  swept.setZero().topLeftCorner(size, size) = matrix;
  for (Eigen::Index k = 0; k < size; ++k) {
    const double inverse = 1 / swept(k, k);
    Column pivot = swept.col(k);
    Column others = Column::Ones();
    pivot[k] = -1;
    others[k] = 0;
    for (Eigen::Index j = 0; j < size; ++j)
      swept.col(j) = swept.col(j) * others - pivot[j] * inverse * pivot;
    swept.col(k) = inverse * pivot;
  }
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
