// The ridge regression as a system over the features, for when there are at least as many
// neighbours. Z has a row for each neighbour: its features, centred on their weighted means and
// multiplied by the square root of its weight.
#pragma once

#include "fit/ridge/member_data.hpp"

namespace emmsp::fit {

template <class Solver>
class PrimalForm {
 public:
  KOKKOS_FUNCTION PrimalForm(const device::Team& team, const MemberData& data)
      : data_(data),
        columns_(padded(data.layout.features)),
        z_(data.matrix(data.layout.feature_matrix, columns_)),
        system_(data.matrix(data.layout.system, columns_)) {
    gather(team);
    double* means = data_.column_array(0);
    double* scales = data_.column_array(1);
    average_columns(team, z_, data_.count, columns_, data_.weights, means);
    double* variances = data_.column_array(2);
    sum_columns(team, z_, data_.count, columns_, variances,
                [&](int row, int column, const auto& value) {
                  const auto centred = value - device::load(means + column);
                  return data_.weights[row] * centred * centred;
                });
    variance_ =
        least_variance + device::sum_over(team, data_.layout.of_window.count, [&](int feature) {
          const double apart = z_(data_.count, feature) - means[feature];
          return feature_variance(variances[feature], apart) *
                 data_.layout.of_window.weight(feature);
        });
    device::for_each(team, columns_, [&](int feature) {
      scales[feature] =
          feature < data_.layout.features ? data_.feature_scale(feature, variance_) : 0;
    });
    team.team_barrier();
    transform(team, z_, data_.count + 1, columns_, [&](int row, int column, const auto& value) {
      return (value - device::load(means + column)) * device::load(scales + column) *
             data_.roots[row];
    });
  }

  /// Call after the weights change. Multiplying by `old_inverse_roots` takes the old weights out of
  /// Z, which is then centred and weighted anew.
  KOKKOS_FUNCTION void reweigh(const device::Team& team, const double* old_inverse_roots) const {
    double* shifts = data_.column_array(0);
    sum_columns(team, z_, data_.count, columns_, shifts,
                [&](int row, int /*column*/, const auto& value) {
                  return (data_.weights[row] * old_inverse_roots[row]) * value;
                });
    transform(team, z_, data_.count + 1, columns_, [&](int row, int column, const auto& value) {
      return (value * old_inverse_roots[row] - device::load(shifts + column)) * data_.roots[row];
    });
  }

  KOKKOS_FUNCTION void factorize(const device::Team& team) {
    const double penalty = data_.penalty(team, variance_);
    multiply_tall<Into::assign>(team, data_.stage, system_, z_, z_,
                                {columns_, columns_, data_.count, Solver::upper_only});
    device::for_each(team, columns_, [&](int i) { system_(i, i) += penalty; });
    team.team_barrier();
    Solver::factorize(team, system_, data_.layout.features);
  }

  /// Subtracts the fit from `steps` columns of targets, which are centred and weighted as Z is.
  /// The query's targets are 0, so its row ends as minus the prediction.
  KOKKOS_FUNCTION void subtract_fit(const device::Team& team, Matrix targets, int steps) const {
    const Matrix coefficients = data_.matrix(data_.layout.second, targets.pitch);
    multiply_tall<Into::assign>(team, data_.stage, coefficients, z_, targets,
                                {columns_, padded(steps), data_.count});
    Solver::solve(team, system_, data_.layout.features, coefficients, steps);
    multiply<Left::plain, Into::subtract>(team, targets, z_, coefficients,
                                          {data_.rows, padded(steps), data_.layout.features});
  }

 private:
  KOKKOS_FUNCTION void gather(const device::Team& team) const {
    const int window = data_.layout.of_window.count;
    const int filled = data_.count + 1;
    data_.copy_window_features(team, z_, filled);
    device::for_each_cell(team, filled, columns_ - window, [&](int row, int extra) {
      z_(row, window + extra) =
          window + extra < data_.layout.features ? data_.extra_feature(row, extra) : 0;
    });
    clear(team, z_.from(filled, 0), data_.rows - filled, columns_);
  }

  const MemberData& data_;
  int columns_;
  Matrix z_;
  Matrix system_;
  double variance_ = 0;
};

}  // namespace emmsp::fit
