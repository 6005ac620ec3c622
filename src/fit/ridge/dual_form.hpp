// The ridge regression as a system over the neighbours, for when there are more features. Only the
// rows' inner products are kept, so any number of features fits in the same memory.
#pragma once

#include "fit/ridge/member_data.hpp"

namespace emmsp::fit {

template <class Solver>
class DualForm {
 public:
  KOKKOS_FUNCTION DualForm(const device::Team& team, const MemberData& data)
      : data_(data),
        products_(data.matrix(data.layout.second, data.rows)),
        system_(data.matrix(data.layout.system, data.rows)) {
    clear(team, products_, data_.rows, data_.rows);
    for (int first = 0; first < data_.layout.features; first += panel_width) {
      add_panel(team, first, device::smaller(data_.layout.features - first, +panel_width));
    }
    device::for_each_cell(team, data_.rows, data_.rows, [&](int row, int column) {
      if (column < row) products_(row, column) = products_(column, row);
    });
    team.team_barrier();
  }

  /// Call after the weights change. That moves the features' weighted means, so the inner products
  /// are centred again on the new ones.
  KOKKOS_FUNCTION void reweigh(const device::Team& team,
                               const double* /*old_inverse_roots*/) const {
    double* with_mean = data_.spare + 2 * data_.rows;
    average_columns(team, products_, data_.count, data_.rows, data_.weights, with_mean);
    const double of_mean = device::sum_over(
        team, data_.count, [&](int row) { return data_.weights[row] * with_mean[row]; });
    transform(team, products_, data_.count + 1, data_.rows,
              [&](int row, int column, const auto& value) {
                return value - device::load(with_mean + column) - (with_mean[row] - of_mean);
              });
  }

  KOKKOS_FUNCTION void factorize(const device::Team& team) {
    penalty_ = data_.penalty(team, variance_);
    const int order = padded(data_.count);
    device::for_each_cell(team, order, order, [&](int row, int column) {
      const bool is_real = row < data_.count && column < data_.count;
      const double product = data_.roots[row] * data_.roots[column] * products_(row, column);
      system_(row, column) = (is_real ? product : 0) + (row == column ? penalty_ : 0);
    });
    team.team_barrier();
    Solver::factorize(team, system_, data_.count);
  }

  /// Replaces the targets by their residuals, as PrimalForm::subtract_fit does. In the dual form
  /// those are simply the penalty times the system's solution.
  KOKKOS_FUNCTION void subtract_fit(const device::Team& team, Matrix targets, int steps) const {
    Solver::solve(team, system_, data_.count, targets, steps);
    const int query = data_.count;
    sum_columns(team, targets, data_.count, padded(steps), &targets(query, 0),
                [&](int row, int /*column*/, const auto& value) {
                  return (-products_(query, row) * data_.roots[row]) * value;
                });
    transform(team, targets, data_.count, padded(steps),
              [&](int /*row*/, int /*column*/, const auto& value) { return penalty_ * value; });
  }

 private:
  /// Adds `count` features from `first` on to the inner products. The window's features come first,
  /// so their variance is complete by the time the others are scaled by it.
  KOKKOS_FUNCTION void add_panel(const device::Team& team, int first, int count) {
    const Matrix panel = data_.matrix(data_.layout.feature_matrix, data_.rows);
    data_.copy_features_transposed(team, panel, first, count);

    double* means = data_.column_array(0);
    double* scales = data_.column_array(1);
    const auto weight = [&](int column) { return device::load(data_.weights + column); };
    variance_ += device::sum_over(team, count, [&](int i) {
      const double mean = sum_row(panel, i, data_.rows, [&](int column, const auto& value) {
        return weight(column) * value;
      });
      means[i] = mean;
      if (first + i >= data_.layout.of_window.count) return 0.0;
      const double variance = sum_row(panel, i, data_.rows, [&](int column, const auto& value) {
        return weight(column) * (value - mean) * (value - mean);
      });
      return feature_variance(variance, panel(i, data_.count) - mean) *
             data_.layout.of_window.weight(first + i);
    });
    device::for_each(team, count,
                     [&](int i) { scales[i] = data_.feature_scale(first + i, variance_); });
    team.team_barrier();
    transform(team, panel, count, data_.rows, [&](int i, int /*column*/, const auto& value) {
      return (value - means[i]) * scales[i];
    });
    multiply_tall<Into::add>(team, data_.stage, products_, panel, panel,
                             {data_.rows, data_.rows, count, true});
  }

  const MemberData& data_;
  Matrix products_;
  Matrix system_;
  double variance_ = least_variance;
  double penalty_ = 0;
};

}  // namespace emmsp::fit
