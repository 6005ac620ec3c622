// Eigen's types, and the few heavy operations on them. Those are compiled once, in one file.
#pragma once

// GCC 12 warns about its own AVX-512 intrinsics wherever Eigen inlines them.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <Eigen/Core>
#pragma GCC diagnostic pop

// For the few loops that are most of the host's work on a short series: a portable build has them
// for each instruction set. Their lanes never mix, so all give the same result.
#if defined(__x86_64__) && !defined(__AVX2__)
#define EMMSP_EACH_INSTRUCTION_SET [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define EMMSP_EACH_INSTRUCTION_SET
#endif

namespace emmsp::forecasting {

using Eigen::MatrixXd;
using Eigen::MatrixXf;
using Eigen::VectorXd;
using Eigen::VectorXf;

/// Of a positive definite matrix.
MatrixXd inverse_of(const MatrixXd& matrix);

/// The log density at 0 of a normal distribution, without the constant that goes by its dimension.
double log_density_at_zero(const VectorXd& mean, const MatrixXd& covariance);

VectorXd product(const MatrixXd& matrix, const VectorXd& vector);

/// The product of the matrix's transpose with the vector.
VectorXf dots_with_columns(const MatrixXf& matrix, const VectorXf& vector);

}  // namespace emmsp::forecasting
