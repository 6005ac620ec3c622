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
  KOKKOS_FUNCTION void reweigh(const device::Team& team) const {
    double* with_mean = data_.spare + data_.rows;
    average_columns(team, products_, data_.count, data_.rows, data_.weights, with_mean);
    const double of_mean = device::sum_over(
        team, data_.count, [&](int row) { return data_.weights[row] * with_mean[row]; });
    transform(team, products_, data_.count + 1, data_.rows,
              [&](int row, int column, const auto& value) {
                return value - device::load(with_mean + column) - (with_mean[row] - of_mean);
              });
  }

  /// The weighted residuals are simply the penalty times the system's solution. After the weights
  /// change, the first panel must come first.
  KOKKOS_FUNCTION Matrix residuals(const device::Team& team, int first, int steps) {
    if (first == 0) factorize(team);
    const int columns = padded(steps);
    const int query = data_.count;
    const Matrix targets = data_.matrix(data_.layout.residuals, columns);
    double* means = data_.column_array(0);
    data_.copy_targets(team, targets, first, steps);
    average_columns(team, targets, data_.count, columns, data_.weights, means);
    transform(team, targets, data_.count, columns, [&](int row, int column, const auto& value) {
      return (value - device::load(means + column)) * data_.roots[row];
    });

    Solver::solve(team, system_, data_.count, targets, steps);
    sum_columns(team, targets, data_.count, columns, &targets(query, 0),
                [&](int row, int /*column*/, const auto& value) {
                  return (-products_(query, row) * data_.roots[row]) * value;
                });
    device::for_each_vector(team, columns, [&](int step) {
      device::store(&targets(query, step),
                    device::load(&targets(query, step)) - device::load(means + step));
    });
    fill(team, targets, data_.count, columns, [&](int row) {
      return [cells = &targets(row, 0), factor = penalty_ / data_.roots[row]](int column) {
        return factor * device::load(cells + column);
      };
    });
    team.team_barrier();
    return targets;
  }

 private:
  KOKKOS_FUNCTION void factorize(const device::Team& team) {
    penalty_ = variance_ * data_.unit_penalty(team);
    const int order = padded(data_.count);
    fill(team, system_, Solver::pads ? order : data_.count, order, [&](int row) {
      return [products = &products_(row, 0), roots = data_.roots,
              root = data_.roots[row]](int column) {
        return root * device::load(roots + column) * device::load(products + column);
      };
    });
    team.team_barrier();
    // The padding is 0 but for the query's row and column.
    device::for_each(team, Solver::pads ? order : data_.count, [&](int i) {
      if (Solver::pads && data_.count < order)
        system_(i, data_.count) = system_(data_.count, i) = 0;
      system_(i, i) += penalty_;
    });
    team.team_barrier();
    Solver::factorize(team, system_, data_.count);
  }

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
    const auto scaled = [&](int i) {
      return [cells = &panel(i, 0), mean = means[i], scale = scales[i]](int column) {
        return (device::load_widest(cells + column) - mean) * scale;
      };
    };
    // Without scratch, the whole panel is one slice, and is scaled in place.
    add_inner_products(team, data_.slice_room(data_.layout.feature_matrix, panel_width), products_,
                       0, {data_.rows, data_.rows, count, true}, scaled,
                       [](Matrix /*slice*/, int /*first_row*/, int /*rows*/) {});
  }

  const MemberData& data_;
  Matrix products_;
  Matrix system_;
  double variance_ = least_variance;
  double penalty_ = 0;
};

}  // namespace emmsp::fit
