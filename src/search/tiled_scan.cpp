// A lane takes consecutive windows and slides their values through registers, so one read of
// scratch feeds as many multiply-adds as the lane has windows. That reuse, and not scratch itself,
// is what makes the scan fast: docs/tiling.md measures the two apart.
#include "search/tiled_scan.hpp"

#include <algorithm>

#include "device/launch.hpp"
#include "device/team.hpp"

namespace emmsp::search {
namespace {

using device::Lanes;
using device::Team;

constexpr int scan_team = device::tiles::scan_team;
constexpr int held_taps = device::tiles::scan_held_taps;

/// A longer window is staged in several stretches of this many groups of taps.
constexpr int stretch_groups = 128;

/// Scratch holds the value at group g, place p in row p, column g. Neighbouring lanes then read
/// neighbouring floats: no bank conflicts on a GPU, and one vector load on a CPU.
constexpr int stage_pitch = tile_groups + stretch_groups + 1;

/// Centres each query and scales it to length 1.
struct WeighQueries {
  static constexpr device::TeamNeeds needs{.threads = scan_team};

  analog::Chunk chunk;
  int first_request;
  int tap_groups;
  device::Array<TapWeights> weights;

  KOKKOS_FUNCTION void operator()(const Team& team, int item) const {
    const Request request = chunk.requests(first_request + item);
    const device::Window query = analog::window_at(chunk.series(request.series).values, request, 0);
    const double norm = device::norm_of(query);
    TapWeights* own = weights.data() + std::int64_t{item} * tap_groups;
    device::for_each(team, tap_groups * group_windows, [&](int tap) {
      const bool counts = tap < request.window && norm > 0;
      own[tap / group_windows].of[tap % group_windows] =
          counts ? static_cast<float>(query.centred(query.values[tap]) / norm) : 0.0F;
    });
  }
};

template <Ranking ranking>
struct ScanTiles {
  static constexpr device::TeamNeeds needs{
      .threads = scan_team,
      .scratch_bytes = device::scratch_for<float>(group_windows * stage_pitch)};

  TileFrames tiles;
  device::Array<Request> requests;
  device::Array<TapWeights> weights;
  Summaries summaries;
  int tap_groups;
  int query_blocks;

  using Dots = Lanes<float>[group_windows];

  KOKKOS_FUNCTION void operator()(const Team& team, int item) const {
    const int tile = item / query_blocks;
    const int block_size = device::divide_up(static_cast<int>(requests.size()), query_blocks);
    const int first_query = item % query_blocks * block_size;
    const int end_query =
        device::smaller(first_query + block_size, static_cast<int>(requests.size()));
    const int group = team.team_rank() * device::lane_count<float>;
    float* stage = device::scratch_array<float>(team, group_windows * stage_pitch);

    // A window that fits one stretch is staged once for all of the team's queries.
    int staged = -1;
    for (int query = first_query; query < end_query; ++query) {
      const Request& request = requests(query);
      if (tile * tile_windows > analog::start_of(request, request.horizon)) continue;
      Dots dots = {};
      for (int done = 0; done < tap_groups; done += stretch_groups) {
        const int count = device::smaller(tap_groups - done, +stretch_groups);
        if (staged != done) stage_stretch(team, tile, done, count, stage);
        staged = done;
        const TapWeights* taps = weights.data() + std::int64_t{query} * tap_groups + done;
        if constexpr (held_taps == 0) {
          slide(stage + group, taps, count, dots);
        } else {
          stream(stage + group, taps, count, dots);
        }
      }
      device::store(summaries.words_of(query) + tile * tile_groups + group,
                    summary_of(dots, tiles.inverse_norms.data() + tile * tile_windows + group));
    }
  }

  KOKKOS_FUNCTION void stage_stretch(const Team& team, int tile, int skipped_groups, int groups,
                                     float* stage) const {
    const Frame frame = tiles.frames(tile);
    const int first = tile * tile_windows + skipped_groups * group_windows;
    team.team_barrier();
    device::for_each_cell(team, tile_groups + groups, group_windows, [&](int column, int row) {
      const int index = first + column * group_windows + row;
      const double value = index < tiles.series.size ? tiles.series.values[index] : frame.centre;
      stage[row * stage_pitch + column] = static_cast<float>((value - frame.centre) * frame.scale);
    });
    team.team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION static void slide(const float* stage, const TapWeights* taps,
                                                int groups, Dots& dots) {
    Dots values;
    EMMSP_UNROLL
    for (int i = 0; i < group_windows; ++i) values[i] = device::load(stage + i * stage_pitch);
    for (int group = 0; group < groups; ++group) {
      device::Fetched<TapWeights> weight = taps[group];
      EMMSP_UNROLL
      for (int tap = 0; tap < group_windows; ++tap) {
        EMMSP_UNROLL
        for (int i = 0; i < group_windows; ++i) {
          dots[i] += weight.of[tap] * values[(tap + i) % group_windows];
        }
        // No window needs this value again, so its register takes the next one.
        values[tap] = device::load(stage + tap * stage_pitch + group + 1);
      }
    }
  }

  /// The same sums for a processor with 16 registers. Sliding would leave room for six windows,
  /// which are too few chains of multiply-adds to keep its units busy.
  KOKKOS_FORCEINLINE_FUNCTION static void stream(const float* stage, const TapWeights* taps,
                                                 int groups, Dots& dots) {
    for (int group = 0; group < groups; ++group) {
      EMMSP_UNROLL
      for (int first = 0; first < group_windows; first += held_taps) {
        const float* column = device::afresh(stage + group);
        EMMSP_UNROLL
        for (int place = first; place < first + held_taps + group_windows - 1; ++place) {
          const Lanes<float> value =
              device::load(column + place % group_windows * stage_pitch + place / group_windows);
          EMMSP_UNROLL
          for (int tap = first; tap < first + held_taps; ++tap) {
            const int window = place - tap;
            if (window >= 0 && window < group_windows) dots[window] += taps[group].of[tap] * value;
          }
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Lanes<std::uint32_t> summary_of(Dots& scores,
                                                              const float* inverse_norms) const {
    Lanes<float> best = device::splat(-1.0F);
    EMMSP_UNROLL
    for (int i = 0; i < group_windows; ++i) {
      scores[i] *= device::load(inverse_norms + i * tile_groups);
      if constexpr (ranking == Ranking::by_magnitude) scores[i] = device::magnitude(scores[i]);
      best = device::larger(best, scores[i]);
    }
    const Lanes<float> level = within_levels(best);
    const Lanes<float> near = level - summaries.closeness;
    Lanes<std::uint32_t> close{};
    EMMSP_UNROLL
    for (int i = 0; i < group_windows; ++i) close = scores[i] >= near ? close | 1U << i : close;
    return summarize(level, close);
  }
};

template <Ranking ranking>
void scan_tiles(const ScanTiles<ranking>& scan, int tile_count) {
  device::launch_teams("emmsp::search::tiled_scan", tile_count * scan.query_blocks, scan);
}

}  // namespace

TileFrames TiledScan::frames_for(const Work& work) {
  TileFrames tiles;
  tiles.shape = work.requests.front();
  tiles.series = work.series[tiles.shape.series];
  tiles.series.size = work.last_origin();
  const std::size_t count =
      device::divide_up(tiles.series.size - tiles.shape.window + 1, tile_windows);
  tiles.frames = frames_.take(count);
  tiles.inverse_norms = inverse_norms_.take(count * tile_windows);
  tiles.slack = slack_.take(count * tile_groups);
  measure_tiles(tiles);
  return tiles;
}

void TiledScan::search(const Work& work, Selector& selector) {
  static_assert(group_windows <= most_in_group);
  const TileFrames tiles = frames_for(work);
  const int tile_count = static_cast<int>(tiles.frames.size());
  const int tap_groups = taps_for(tiles.shape.window) / group_windows;

  Summaries summaries;
  summaries.groups_per_request = tile_count * tile_groups;
  summaries.group_size = group_windows;
  summaries.slack = tiles.slack;
  summaries.closeness = static_cast<float>(64 * tiles.rounding());

  const std::size_t bytes_each =
      summaries.groups_per_request * sizeof(std::uint32_t) + tap_groups * sizeof(TapWeights);
  const int most = static_cast<int>(std::clamp<std::size_t>(
      work.chunk_bytes / bytes_each, device::tiles::scan_least_queries, 1 << 16));
  const int chunk = device::divide_up(work.size(), device::divide_up(work.size(), most));
  for (int begin = 0; begin < work.size(); begin += chunk) {
    const Work part = work.part(begin, std::min(chunk, work.size() - begin));
    const auto weights = weights_.take(part.requests.size() * tap_groups);
    device::launch_teams("emmsp::search::weigh_queries", part.size(),
                         WeighQueries{work.chunk, part.first, tap_groups, weights});

    summaries.words = words_.take(part.requests.size() * summaries.groups_per_request);
    const device::Array<Request> requests =
        Kokkos::subview(work.chunk.requests, std::make_pair(part.first, part.first + part.size()));
    const int blocks = device::divide_up(part.size(), device::tiles::scan_queries_per_team);
    if (work.ranking == Ranking::by_magnitude) {
      scan_tiles<Ranking::by_magnitude>({tiles, requests, weights, summaries, tap_groups, blocks},
                                        tile_count);
    } else {
      scan_tiles<Ranking::by_value>({tiles, requests, weights, summaries, tap_groups, blocks},
                                    tile_count);
    }
    selector.decide(part, summaries);
  }
}

}  // namespace emmsp::search
