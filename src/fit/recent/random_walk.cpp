#include <cmath>

#include "device/launch.hpp"
#include "device/ordered_sum.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"
#include "fit/recent/parameters.hpp"
#include "fit/recent/recent.hpp"

namespace emmsp::fit {
namespace {

/// Measures the changes over a few distances, and interpolates between them. Past those that the
/// history holds several times, they grow with the root of the distance.
struct RandomWalk {
  SlotTable slot_table;
  device::Array<Target> targets;

  /// 1, 2, 4 and so on, and the farthest.
  static constexpr int most_distances = 20;

  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::recent_team,
      .teams_per_multiprocessor = 8,
      .scratch_bytes = device::scratch_for<double>(most_distances)};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    double* changes = device::scratch_array<double>(team, most_distances);
    const Target target = targets(item);
    const int length = device::smaller(target.origin, walk_horizons * target.horizon + walk_values);
    const double* values = slot_table.series(target.series).values + target.origin - length;
    const int farthest =
        device::smaller(target.horizon, device::divide_up(length, +walk_distances_held));
    const auto distance_at = [&](int i) { return device::smaller(1 << i, farthest); };
    for (int i = 0; i == 0 || distance_at(i - 1) < farthest; ++i) {
      const int distance = distance_at(i);
      const device::Share own = device::share_of(team, length - distance);
      const auto sums = device::ordered_sums<1>(own.end - own.begin, [&](int t, auto& sum) {
        const double* from = values + own.begin + t;
        sum.of[0] += device::magnitude(load_like(sum, from + distance) - load_like(sum, from));
      });
      const double sum = device::team_sum(team, sums.of[0]);
      if (team.team_rank() == 0) changes[i] = sum / (length - distance);
    }
    team.team_barrier();

    const Slot slot = slot_table.slot(target);
    device::for_each_vector(team, target.horizon, [&](int first) {
      const Steps ahead = steps_from(first + 1);
      const Steps distance = device::smaller(ahead, device::splat<double>(farthest));
      Steps change = device::splat(changes[0]);
      for (int i = 1; distance_at(i - 1) < farthest; ++i) {
        const double low = distance_at(i - 1);
        const double slope = (changes[i] - changes[i - 1]) / (distance_at(i) - low);
        change = distance > low ? changes[i - 1] + (distance - low) * slope : change;
      }
      store_symmetric(slot, first, device::splat(values[length - 1]),
                      change * device::square_root(ahead / distance));
    });
    if (team.team_rank() == 0) slot.set_header(true);
  }
};

}  // namespace

void forecast_random_walk(const SlotTable& slot_table, const device::Array<Target>& targets) {
  device::launch_teams("emmsp::fit::random_walk", targets.size(), RandomWalk{slot_table, targets});
}

}  // namespace emmsp::fit
