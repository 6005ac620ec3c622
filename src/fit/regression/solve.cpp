// The effects under independent normal priors, which the next pass's robust weights follow from.
#include "device/launch.hpp"
#include "fit/regression/regression.hpp"
#include "fit/ridge/cholesky.hpp"

namespace emmsp::fit {
namespace {

struct SolveEffects {
  Regression regression;

  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::regression_team,
      .teams_per_multiprocessor = 2,
      .scratch_bytes = device::scratch_for<double>(widest_table * block)};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const RegressionRequest& request = regression.requests(item);
    const RegressionFit& fit = regression.fits(item);
    const int order = request.regressors;
    // What the effects have yet to explain also runs on from row to row. Discounting the rows for
    // that would hide the very effects that are sought.
    const double precision = 1 / (fit.noise * fit.noise);
    const EffectPrior* priors = regression.priors.data() + request.first_column;
    const Matrix gram{regression.grams.data() + request.first_gram, request.width()};
    const Matrix system{regression.systems.data() + request.first_gram, request.width()};
    const Matrix side{device::scratch_array<double>(team, widest_table * block), block};

    // The solver reads only the upper triangle.
    const int size = padded(order);
    device::for_each_in_rows(team, size, size, [&](int i) {
      return [&, i](int j) {
        system(i, j) = j >= i && j < order ? precision * gram(1 + i, 1 + j) : 0;
      };
    });
    team.team_barrier();
    device::for_each(team, size, [&](int i) {
      system(i, i) = system(i, i) * (1 + gram_rounding) + (i < order ? priors[i].precision : 1);
    });
    device::for_each_cell(team, size, block, [&](int i, int j) {
      side(i, j) = i < order && j == 0
                       ? precision * gram(0, 1 + i) + priors[i].precision * priors[i].mean
                       : 0;
    });
    team.team_barrier();
    cholesky_factorize(team, system, size);
    cholesky_solve(team, system, size, side, block);
    device::for_each(team, order,
                     [&](int i) { regression.effects(request.first_column + i) = side(i, 0); });
  }
};

}  // namespace

void solve_effects(const Regression& regression) {
  device::launch_teams("emmsp::fit::solve_effects", regression.requests.size(),
                       SolveEffects{regression});
}

}  // namespace emmsp::fit
