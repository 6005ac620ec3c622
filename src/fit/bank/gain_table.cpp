#include "fit/bank/gain_table.hpp"

#include <algorithm>
#include <cmath>

#include "device/launch.hpp"
#include "device/tiles.hpp"
#include "fit/bank/covariance.hpp"

namespace emmsp::fit {
namespace {

struct TabulateWaves {
  Cycles cycles;
  Gains gains;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    constexpr double turn = 6.283185307179586;
    const std::int64_t time = cell / gains.states;
    const int state = static_cast<int>(cell % gains.states);
    const Wave wave(cycles, state);
    double value = state == level_state || state == transient_state ? 1 : 0;
    if (wave.cycle >= 0) {
      const double angle =
          turn * static_cast<double>(wave.harmonic * time) / cycles.of[wave.cycle].length;
      value = wave.is_sine ? std::sin(angle) : std::cos(angle);
    }
    gains.waves_at(static_cast<int>(time))[state] = static_cast<float>(value);
  }
};

/// A team takes as many filters as it has lanes through every point.
struct TabulateGains {
  device::Array<Filter> filters;
  Cycles cycles;
  Gains gains;
  device::Array<double> memory;  ///< For the covariances, unless they fit in scratch.

  static constexpr int teams = bank_filters / Covariance::width;
  static constexpr int in_scratch =
      device::tiles::covariances_fit_scratch ? Covariance::doubles : 0;
  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::gain_team,
      .scratch_bytes = device::scratch_for<double>(in_scratch)};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const int first = item * Covariance::width;
    double* cells = in_scratch > 0 ? device::scratch_array<double>(team, in_scratch)
                                   : &memory(item * Covariance::doubles);
    Covariance covariance(team, &filters(first), cycles, gains.states, cells);
    for (int length = 1, rung = 1; length <= gains.times; ++length) {
      covariance.observe(gains.waves_at(length - 1),
                         gains.row(length - 1) + gains.offset_of(first));
      // Every table settles at the same lengths, so that its gains do not depend on its extent.
      const bool is_at_rung = length == LengthLadder::count_at(rung);
      if (is_at_rung || covariance.is_full()) covariance.settle();
      if (!is_at_rung || rung++ < gains.first_length_rung) continue;
      device::for_each(team, gains.step_rungs, [&](int step_rung) {
        const int step = StepLadder::count_at(step_rung);
        device::store_narrowed(gains.variance(length, step_rung) + first,
                               covariance.forecast_variance(gains.waves_at(length + step), step));
      });
    }
  }
};

}  // namespace

Gains GainTable::covering(const device::Array<Filter>& filters, const Cycles& cycles,
                          TableExtent needed) {
  if (is_for(cycles)) {
    if (needed.shortest >= extent_.shortest && needed.longest <= extent_.longest &&
        needed.horizon <= extent_.horizon) {
      return gains_;
    }
    // With room to spare, a run of ever longer series makes only a few tables.
    if (needed.longest > extent_.longest) needed.longest += needed.longest / 4;
    needed = {1, std::max(needed.longest, extent_.longest),
              std::max(needed.horizon, extent_.horizon)};
  }
  extent_ = {};  // Should an allocation fail, there is no table.
  gains_.states =
      device::round_up(first_wave + waves_of(cycles.of[0]) + waves_of(cycles.of[1]), +state_group);
  gains_.times = needed.longest;
  gains_.first_length_rung = LengthLadder::rung_below(needed.shortest);
  gains_.step_rungs = StepLadder::rung_below(needed.horizon - 1) + 2;
  const int length_rungs = LengthLadder::rung_below(needed.longest) - gains_.first_length_rung + 1;
  const int wave_times =
      needed.longest + StepLadder::count_at(gains_.step_rungs) + device::tiles::bank_steps_at_once;
  gains_.rows =
      rows_.take(std::size_t{bank_filters / Gains::strip} * gains_.times * gains_.row_size())
          .data();
  gains_.waves = waves_.take(std::size_t{1} * wave_times * gains_.states).data();
  gains_.variances = variances_.take(length_rungs * gains_.step_rungs * bank_filters).data();

  Kokkos::parallel_for("emmsp::fit::tabulate_waves", device::Range(0, wave_times * gains_.states),
                       TabulateWaves{cycles, gains_});
  const auto memory =
      covariances_.take(TabulateGains::teams * (Covariance::doubles - TabulateGains::in_scratch));
  device::launch_teams("emmsp::fit::tabulate_gains", TabulateGains::teams,
                       TabulateGains{filters, cycles, gains_, memory});
  cycles_ = cycles;
  extent_ = needed;
  return gains_;
}

}  // namespace emmsp::fit
