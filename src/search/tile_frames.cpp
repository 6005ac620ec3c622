#include "search/tile_frames.hpp"

#include "device/launch.hpp"
#include "device/team.hpp"

namespace emmsp::search {
namespace {

using device::Team;

struct MeasureTiles {
  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::decision_team,
      .teams_per_multiprocessor = 4,
      .scratch_bytes = device::scratch_for<float>(tile_windows)};

  TileFrames out;

  KOKKOS_FUNCTION void operator()(const Team& team, int tile) const {
    const int first = tile * tile_windows;
    const Frame frame = frame_from(team, first);
    if (team.team_rank() == 0) out.frames(tile) = frame;

    float* slacks = device::scratch_array<float>(team, tile_windows);
    device::for_each(team, tile_windows, [&](int i) {
      const int place = i % group_windows * tile_groups + i / group_windows;
      slacks[place] = measure(first + i, frame, out.inverse_norms(first + place));
    });
    team.team_barrier();
    device::for_each(team, tile_groups, [&](int group) {
      float slack = 0;
      for (int i = 0; i < group_windows; ++i)
        slack = device::larger(slack, slacks[i * tile_groups + group]);
      out.slack(tile * tile_groups + group) = slack;
    });
  }

  KOKKOS_FUNCTION Frame frame_from(const Team& team, int first) const {
    const double* values = out.series.values + first;
    const int count =
        device::smaller(tile_windows + taps_for(out.shape.window), out.series.size - first);
    // The median of three values, so that a spike is never the centre.
    const double a = values[count / 4];
    const double b = values[count / 2];
    const double c = values[count - 1 - count / 4];
    const double centre =
        device::larger(device::smaller(a, b), device::smaller(device::larger(a, b), c));
    double reach = 0;
    device::for_each(team, count,
                     [&](int i) { reach = device::larger(reach, std::fabs(values[i] - centre)); });
    reach = device::team_max(team, reach);
    return {centre, reach > 0x1p-1000 ? 1 / reach : 1};
  }

  /// Returns the window's slack: how far single precision can move its score. The rounding error
  /// grows with the values' distance from the tile's centre, and is divided by the window's norm.
  KOKKOS_FUNCTION float measure(int start, const Frame& frame, float& inverse_norm) const {
    inverse_norm = 0;
    const int length = out.shape.window;
    if (start + length > out.series.size || analog::mostly_filled(out.series, start, out.shape))
      return 0;
    const device::Window window = device::window_at(out.series.values + start, length);
    const double norm = device::norm_of(window);
    if (norm == 0) return 0;

    constexpr double says_nothing = 4;  // A slack this large gets the window an exact score.
    // The tile holds a value so much larger that this window's scaled products could underflow.
    if (norm * frame.scale < 0x1p-80) return says_nothing;
    inverse_norm = static_cast<float>(1 / (norm * frame.scale));
    const double shift = window.centred(frame.centre) / norm;
    const double slack = out.rounding() * std::sqrt(1 + length * shift * shift);
    return static_cast<float>(device::smaller(slack, says_nothing));
  }
};

}  // namespace

void measure_tiles(const TileFrames& frames) {
  device::launch_teams("emmsp::search::measure_tiles", frames.frames.size(), MeasureTiles{frames});
}

}  // namespace emmsp::search
