#include "fit/ridge/post.hpp"

#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"

namespace emmsp::fit {
namespace {

struct PostRidgeFits {
  analog::Chunk chunk;
  Outputs outputs;
  Board board;
  device::Array<std::int64_t> places;

  static constexpr device::TeamNeeds needs{.threads = device::tiles::recent_team,
                                           .teams_per_multiprocessor = 16};

  KOKKOS_FUNCTION void operator()(const device::Team& team) const {
    const int index = team.league_rank();
    const int used = chunk.used(index);
    const Slot slot = board.slot(places(index), chunk.requests(index).horizon);
    if (team.team_rank() == 0) slot.set_header(used > 0);
    if (used == 0) return;
    // A fit's residuals understate its errors, and more so with few windows.
    const double widening = 1.05 * (1.1 + 12.0 / used);
    const std::int64_t first = outputs.first_step(index);
    device::for_each(team, slot.horizon, [&](int step) {
      slot.set_symmetric(step, outputs.forecasts(first + step),
                         widening * outputs.spreads(first + step));
    });
  }
};

}  // namespace

void post_ridge_fits(const analog::Chunk& chunk, const Outputs& outputs, const Board& board,
                     const device::Array<std::int64_t>& places) {
  device::launch_teams("emmsp::fit::post_ridge", chunk.requests.size(),
                       PostRidgeFits{chunk, outputs, board, places});
}

}  // namespace emmsp::fit
