#include "forecast/effects/linear_algebra.hpp"

#include <Eigen/Cholesky>

#include <algorithm>

namespace emmsp::forecasting {

MatrixXd inverse_of(const MatrixXd& matrix) {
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

VectorXf quadratic_forms(const MatrixXf& form, const MatrixXf& columns) {
  return (form * columns).cwiseProduct(columns).colwise().sum();
}

}  // namespace emmsp::forecasting
