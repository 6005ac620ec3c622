// The ridge regression as a system over the features, for when there are at least as many
// neighbours. The table has a row for each neighbour: its features, then its targets. It is written
// once, and each fit reads it twice. Weights are applied to a slice of it at a time, and centring
// and scaling to the much smaller system.
#pragma once

#include "fit/ridge/member_data.hpp"

namespace emmsp::fit {

template <class Solver>
class PrimalForm {
 public:
  KOKKOS_FUNCTION PrimalForm(const device::Team& team, const MemberData& data)
      : data_(data),
        order_(padded(data.layout.features)),
        table_(data.matrix(data.layout.feature_matrix, data.layout.columns())),
        system_(data.matrix(data.layout.system, data.layout.columns())) {
    const int filled = data_.count + 1;
    data_.copy_window_features(team, table_, filled);
    data_.copy_extra_features(team, table_, filled, order_);
    clear(team, table_.from(filled, 0), data_.rows - filled, order_);
    reweigh(team);
  }

  /// Call after the weights change. Products are summed about the heaviest row, since the means are
  /// not yet known. That row's squared distance from the mean is at most the variance times the
  /// number of rows, which bounds the digits lost in centring them afterwards.
  KOKKOS_FUNCTION void reweigh(const device::Team& team) {
    double most = 0;
    int heaviest = 0;
    device::for_each(team, data_.count, [&](int row) {
      heaviest = data_.weights[row] > most ? row : heaviest;
      most = device::larger(data_.weights[row], most);
    });
    const bool holds_most = device::team_max(team, most) == most;
    pivot_ = device::team_max(team, holds_most ? heaviest : 0);
  }

  /// After the weights change, the first panel must come first.
  KOKKOS_FUNCTION Matrix residuals(const device::Team& team, int first, int steps) {
    const int features = data_.layout.features;
    const int columns = padded(steps);
    const Matrix targets = table_.from(0, order_);
    if (variance_ == 0 || !has_one_panel()) data_.copy_targets(team, targets, first, steps);

    find_covariances(team, first == 0 ? 0 : order_, order_ + columns);
    const Matrix coefficients = system_.from(0, order_);
    if (first == 0) factorize(team);
    Solver::solve(team, system_, features, coefficients, steps);

    double* intercepts = data_.column_array(1);
    sum_columns(
        team, coefficients, features, columns, intercepts,
        [&](int feature, int /*column*/, const auto& value) { return mean(feature) * value; });
    device::for_each(team, columns,
                     [&](int step) { intercepts[step] = mean(order_ + step) - intercepts[step]; });
    team.team_barrier();

    // The second fit can use the targets again only if they are all in one panel.
    const Matrix result = has_one_panel() ? data_.matrix(data_.layout.residuals, columns) : targets;
    const auto misfit = [intercepts](int step, const auto& target, const auto& fit) {
      return target - (device::load(intercepts + step) + fit);
    };
    multiply<Left::plain>(team, ProductTarget<decltype(misfit)>{result, targets, misfit}, table_,
                          coefficients, {data_.rows, columns, features});
    return result;
  }

 private:
  KOKKOS_FUNCTION bool has_one_panel() const { return data_.request.horizon <= panel_width; }

  /// Each column's weighted mean, less the pivot's value.
  KOKKOS_FUNCTION double* shifts() const { return data_.column_array(0); }
  KOKKOS_FUNCTION double mean(int column) const {
    return table_(pivot_, column) + shifts()[column];
  }

  /// Fills the system's columns [begin, end) with the features' weighted covariances with those
  /// columns of the table.
  KOKKOS_FUNCTION void find_covariances(const device::Team& team, int begin, int end) const {
    constexpr int width = device::lane_count<double>;
    const Matrix covariances = system_.from(0, begin);
    const Matrix sums{shifts(), end};
    const bool upper_only = begin == 0 && Solver::upper_only;
    clear(team, covariances, order_, end - begin);
    clear(team, sums.from(0, begin), 1, end - begin);

    const double* roots = data_.roots;
    const auto weighted = [&](int row) {
      return [cells = &table_(row, 0), pivot = &table_(pivot_, 0), root = roots[row]](int column) {
        return (device::load_widest(cells + column) - device::load_widest(pivot + column)) * root;
      };
    };
    const auto add_to_sums = [&](Matrix slice, int first_row, int rows) {
      device::for_each(team, (end - begin) / width, [&](int vector) {
        const int column = begin + vector * width;
        double* sum = &sums(0, column);
        const auto term = [&](int row, int /*column*/, const auto& value) {
          return roots[first_row + row] * value;
        };
        device::store(sum, device::load(sum) + sum_column<4>(slice, rows, column, term));
      });
    };
    add_inner_products(team, data_.slice_room(data_.layout.second, slice_rows), covariances, begin,
                       {order_, end - begin, data_.count, upper_only}, weighted, add_to_sums);
    multiply<Left::transposed>(team, in_place<Into::subtract>(covariances), sums,
                               sums.from(0, begin), {order_, end - begin, 1, upper_only});
  }

  /// Dividing a feature's penalty by its squared scale gives the same fit as scaling the feature.
  /// The window's features are unscaled so far, and the others are scaled as for a variance of 1.
  KOKKOS_FUNCTION void factorize(const device::Team& team) {
    const WindowFeatures window = data_.layout.of_window;
    if (variance_ == 0) {
      variance_ = least_variance + device::sum_over(team, window.count, [&](int i) {
                    const double apart = (table_(data_.count, i) - table_(pivot_, i)) - shifts()[i];
                    return feature_variance(system_(i, i), apart) * window.weight(i);
                  });
    }
    const double penalty = data_.unit_penalty(team);
    device::for_each(team, order_, [&](int i) {
      system_(i, i) += i < window.count ? penalty * variance_ / window.weight(i) : penalty;
    });
    team.team_barrier();
    Solver::factorize(team, system_, data_.layout.features);
  }

  const MemberData& data_;
  int order_;
  Matrix table_;
  Matrix system_;
  int pivot_ = 0;        ///< The heaviest row.
  double variance_ = 0;  ///< Under the first weights, and 0 until they are fitted.
};

}  // namespace emmsp::fit
