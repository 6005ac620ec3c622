// One ridge fit, in the primal or the dual form. A first pass finds the neighbours that the
// regression fits badly, and a second pass fits again with less weight on those.
#pragma once

#include "fit/ridge/member_data.hpp"

namespace emmsp::fit {

/// Divides each weight by its neighbour's mean absolute residual. The divisor is at least half the
/// median one, so that a neighbour that happens to fit exactly cannot take all the weight. On
/// entry, `misfits` holds each row's sum of absolute residuals.
KOKKOS_INLINE_FUNCTION void weigh_down_misfits(const device::Team& team, const MemberData& data,
                                               double* misfits) {
  device::for_each(team, data.count, [&](int row) { misfits[row] /= data.request.horizon; });
  team.team_barrier();
  const double least =
      least_misfit_share * device::median(team, misfits, data.count) + least_misfit;
  device::for_each(team, data.count,
                   [&](int row) { data.weights[row] /= device::larger(misfits[row], least); });
  data.normalize_weights(team);
}

/// Writes the forecast and spread of the steps whose residuals are in `residuals`.
KOKKOS_INLINE_FUNCTION void write_steps(const device::Team& team, const MemberData& data,
                                        Matrix residuals, int steps, double* forecast,
                                        double* spread) {
  double* mean_residuals = data.column_array(1);
  sum_columns(team, residuals, data.count, padded(steps), mean_residuals,
              [&](int row, int /*column*/, const auto& value) {
                return data.weights[row] * device::magnitude(value);
              });
  const MemberData::Path query = data.path(data.count);
  device::for_each_vector(team, steps, [&](int step) {
    const auto change = query.offset - device::load(&residuals(data.count, step)) / query.gain;
    device::store_first(forecast + step, query.anchor + change, steps - step);
    device::store_first(spread + step, device::load(mean_residuals + step) / query.gain,
                        steps - step);
  });
}

/// A form's `residuals` are the targets less the fit, for a panel of steps. The query's targets
/// count as 0, so its row holds minus the prediction.
template <class Form>
KOKKOS_FUNCTION void fit_member(const device::Team& team, const MemberData& data, double* forecast,
                                double* spread) {
  Form form(team, data);
  double* misfits = data.spare;
  device::for_each(team, data.count, [&](int row) { misfits[row] = 0; });

  for (int pass = 0; pass < 2; ++pass) {
    if (pass == 1) {
      weigh_down_misfits(team, data, misfits);
      form.reweigh(team);
    }
    for (int first = 0; first < data.request.horizon; first += panel_width) {
      const int steps = device::smaller(data.request.horizon - first, +panel_width);
      const Matrix residuals = form.residuals(team, first, steps);
      if (pass == 0) {
        device::for_each(team, data.count, [&](int row) {
          misfits[row] +=
              sum_row(residuals, row, padded(steps),
                      [](int /*column*/, const auto& value) { return device::magnitude(value); });
        });
      } else {
        write_steps(team, data, residuals, steps, forecast + first, spread + first);
      }
      team.team_barrier();
    }
  }
}

}  // namespace emmsp::fit
