// One ridge fit, in the primal or the dual form. A first pass finds the neighbours that the
// regression fits badly, and a second pass fits again with less weight on those.
#pragma once

#include "fit/ridge/member_data.hpp"

namespace emmsp::fit {

/// Gathers `steps` targets from `first_step` on, centres them on their weighted means, which go to
/// `means`, and multiplies each row by its weight's root.
KOKKOS_INLINE_FUNCTION Matrix weighted_targets(const device::Team& team, const MemberData& data,
                                               int first_step, int steps, double* means) {
  const int columns = padded(steps);
  const Matrix targets = data.matrix(data.layout.targets, columns);
  data.copy_paths(team, targets, data.count, data.request.window + first_step, steps);
  clear(team, targets.from(0, steps), data.count, columns - steps);
  clear(team, targets.from(data.count, 0), data.rows - data.count, columns);
  average_columns(team, targets, data.count, columns, data.weights, means);
  transform(team, targets, data.count, columns, [&](int row, int column, const auto& value) {
    return (value - device::load(means + column)) * data.roots[row];
  });
  return targets;
}

/// Divides each weight by its neighbour's mean absolute residual. The divisor is at least half the
/// median one, so that a neighbour that happens to fit exactly cannot take all the weight. On
/// entry, `misfits` holds each row's sum of absolute weighted residuals.
KOKKOS_INLINE_FUNCTION void weigh_down_misfits(const device::Team& team, const MemberData& data,
                                               double* misfits, double* old_inverse_roots) {
  device::for_each(team, data.count + 1, [&](int row) {
    old_inverse_roots[row] = 1 / data.roots[row];
    if (row < data.count) misfits[row] *= old_inverse_roots[row] / data.request.horizon;
  });
  team.team_barrier();
  const double least =
      least_misfit_share * device::median(team, misfits, data.count) + least_misfit;
  device::for_each(team, data.count,
                   [&](int row) { data.weights[row] /= device::larger(misfits[row], least); });
  data.normalize_weights(team);
}

/// Writes the forecast and spread of the steps whose weighted residuals are in `residuals`.
KOKKOS_INLINE_FUNCTION void write_steps(const device::Team& team, const MemberData& data,
                                        Matrix residuals, int steps, const double* means,
                                        double* forecast, double* spread) {
  double* mean_residuals = data.column_array(1);
  sum_columns(team, residuals, data.count, padded(steps), mean_residuals,
              [&](int row, int /*column*/, const auto& value) {
                return data.roots[row] * device::magnitude(value);
              });
  const MemberData::Path query = data.path(data.count);
  device::for_each(team, steps, [&](int step) {
    forecast[step] =
        query.anchor + (query.offset + (means[step] - residuals(data.count, step)) / query.gain);
    spread[step] = mean_residuals[step] / query.gain;
  });
}

template <class Form>
KOKKOS_FUNCTION void fit_member(const device::Team& team, const MemberData& data, double* forecast,
                                double* spread) {
  Form form(team, data);
  double* misfits = data.spare;
  double* old_inverse_roots = data.spare + data.rows;
  double* means = data.column_array(0);
  device::for_each(team, data.count, [&](int row) { misfits[row] = 0; });

  for (int pass = 0; pass < 2; ++pass) {
    if (pass == 1) {
      weigh_down_misfits(team, data, misfits, old_inverse_roots);
      form.reweigh(team, old_inverse_roots);
    }
    form.factorize(team);
    for (int first = 0; first < data.request.horizon; first += panel_width) {
      const int steps = device::smaller(data.request.horizon - first, +panel_width);
      const Matrix residuals = weighted_targets(team, data, first, steps, means);
      form.subtract_fit(team, residuals, steps);
      if (pass == 0) {
        device::for_each(team, data.count, [&](int row) {
          misfits[row] +=
              sum_row(residuals, row, padded(steps),
                      [](int /*column*/, const auto& value) { return device::magnitude(value); });
        });
      } else {
        write_steps(team, data, residuals, steps, means, forecast + first, spread + first);
      }
      team.team_barrier();
    }
  }
}

}  // namespace emmsp::fit
