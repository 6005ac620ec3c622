#include "fit/ridge/post.hpp"

#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"
#include "fit/ridge/parameters.hpp"

namespace emmsp::fit {
namespace {

struct WriteRidgeFits {
  analog::Chunk chunk;
  Outputs outputs;
  SlotTable slot_table;
  device::Array<std::int64_t> places;

  static constexpr device::TeamNeeds needs{.threads = device::tiles::recent_team,
                                           .teams_per_multiprocessor = 16};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int index) const {
    const int used = chunk.used(index);
    const Slot slot = slot_table.slot(places(index), chunk.requests(index).horizon);
    if (team.team_rank() == 0) slot.set_header(used > 0);
    if (used == 0) return;
    // A fit's residuals understate its errors, and more so with few windows.
    const double widening = scale_per_mean_error * (residual_widening + windows_lost_to_fit / used);
    const std::int64_t first = outputs.first_step(index);
    const Request& request = chunk.requests(index);
    const double last = chunk.series(request.series).values[request.origin - 1];
    const double reach = range_seen(team, index);
    device::for_each_vector(team, slot.horizon, [&](int step) {
      const auto read = [&](const device::Array<double>& from) {
        return device::load_first(&from(first + step), slot.horizon - step);
      };
      const Steps highest = device::smaller(read(outputs.forecasts), device::splat(last + reach));
      store_symmetric(slot, step, device::larger(device::splat(last - reach), highest),
                      widening * read(outputs.spreads));
    });
  }

  /// Of the last value and the windows' sequels. If a step followed every window, the fit repeats
  /// it, scaled up. So no forecast may lie further than this from the last value.
  KOKKOS_FUNCTION double range_seen(const device::Team& team, int index) const {
    const Request& request = chunk.requests(index);
    const double* last = chunk.series(request.series).values + request.origin - 1;
    constexpr int width = device::lane_count<double>;
    const int steps = request.horizon + 1;
    device::Lanes<double> lows = device::splat(*last);
    device::Lanes<double> highs = lows;
    device::for_each_cell(
        team, chunk.used(index), device::divide_up(steps, width), [&](int window, int vector) {
          const double* sequel = last - chunk.neighbors_of(index)[window].lag;
          // Reading a value twice does no harm, and keeps the last vector inside the sequel.
          const auto values =
              steps >= width ? device::load(sequel + device::smaller(vector * width, steps - width))
                             : device::lanes_from<double>(
                                   [&](int i) { return sequel[device::smaller(i, steps - 1)]; });
          lows = device::smaller(lows, values);
          highs = device::larger(highs, values);
        });
    const auto high = device::largest_lane<double>(highs);
    const double low = -device::largest_lane<double>(-lows);
    return device::team_max(team, high) - device::team_min(team, low);
  }
};

}  // namespace

void write_ridge_fits(const analog::Chunk& chunk, const Outputs& outputs,
                      const SlotTable& slot_table, const device::Array<std::int64_t>& places) {
  device::launch_teams("emmsp::fit::post_ridge", chunk.requests.size(),
                       WriteRidgeFits{chunk, outputs, slot_table, places});
}

}  // namespace emmsp::fit
