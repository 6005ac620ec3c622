#include <cmath>

#include "device/launch.hpp"
#include "device/order_statistics.hpp"
#include "device/tiles.hpp"
#include "fit/recent/recent.hpp"

namespace emmsp::fit {
namespace {

/// A team takes one request, a phase at a time.
struct PhaseQuantiles {
  Board board;
  device::Array<RecentRequest> requests;

  static constexpr int width = device::lane_count<double>;
  static_assert(most_recent_values % width == 0);

  struct Room {
    double full_weights[most_recent_values];  ///< Were no value missing.
    double block_means[most_recent_values];
    double values[most_recent_values];  ///< A missing one is infinite, and so sorts last.
    double weights[most_recent_values];
    double sorted[most_recent_values];
    double middles[most_recent_values];  ///< The weight below each sorted value, plus half its own.
    double result[knot_count + 1];       ///< The knots, then the mean.
  };

  static constexpr device::TeamNeeds needs{.threads = device::tiles::recent_team,
                                           .teams_per_multiprocessor = 6,
                                           .scratch_bytes = device::scratch_for<Room>(1)};

  KOKKOS_FUNCTION void operator()(const device::Team& team) const {
    Room& room = *device::scratch_array<Room>(team, 1);
    const RecentRequest request = requests(team.league_rank());
    const Target& target = request.target;
    const device::StoredSeries& series = board.series(target.series);
    const Slot slot = board.slot(target);
    const int whole_cycles = target.origin / request.period;
    const int cycles = device::smaller(request.cycles, whole_cycles + (request.block != 0 ? 0 : 1));
    const int beside = 2 * request.blur + 1;
    const int count = cycles * beside;

    device::for_each_cell(team, cycles, beside, [&](int cycle, int i) {
      const double apart = std::fabs(1.0 * (i - request.blur)) * request.blur_step;
      room.full_weights[cycle * beside + i] =
          std::exp(-cycle / request.memory - 2 * apart / (request.blur * request.blur_step + 1));
    });
    team.team_barrier();

    bool has_forecast = true;
    for (int phase = 0; phase < device::smaller(request.period, target.horizon); ++phase) {
      if (request.block != 0 && phase % request.block == 0) {
        average_blocks(team, room, series.values + target.origin, request, cycles, phase);
      }
      int known = 0;
      device::for_each_cell(team, cycles, beside, [&](int cycle, int i) {
        const int position = target.origin - (cycle + 1) * request.period + phase +
                             (i - request.blur) * request.blur_step;
        const bool is_real = position >= 0 && position < target.origin &&
                             (request.block != 0 || is_known(series.readings[position]));
        const double value =
            is_real ? series.values[position] - (request.block != 0 ? room.block_means[cycle] : 0)
                    : NAN;
        known += is_known(value) ? 1 : 0;
        room.values[cycle * beside + i] = is_known(value) ? value : +device::infinity;
        room.weights[cycle * beside + i] =
            is_known(value) ? room.full_weights[cycle * beside + i] : 0;
      });
      known = device::team_sum(team, known);
      team.team_barrier();
      has_forecast = has_forecast && known > 0;
      if (!has_forecast) break;
      sort(team, room, count);
      summarize(team, room, count, known);
      write(team, room, request, slot, phase);
    }
    if (team.team_rank() == 0 && request.block == 0) slot.set_header(has_forecast);
  }

  /// The means of the block that starts at `phase`, in each cycle.
  KOKKOS_FUNCTION static void average_blocks(const device::Team& team, Room& room,
                                             const double* origin, const RecentRequest& request,
                                             int cycles, int phase) {
    device::for_each(team, cycles, [&](int cycle) {
      const double* values = origin - (cycle + 1) * request.period + phase;
      double sum = 0;
      for (int i = 1; i < request.block; ++i) sum += values[i] - values[0];
      room.block_means[cycle] = values[0] + sum / request.block;
    });
    team.team_barrier();
  }

  /// Sorts by counting the values below each. For so few, that beats a sort with branches.
  KOKKOS_FUNCTION static void sort(const device::Team& team, Room& room, int count) {
    using Doubles = device::Lanes<double>;
    for (int i = count; i % width != 0; ++i) room.values[i] = device::infinity;
    device::for_each(team, device::divide_up(count, +width), [&](int vector) {
      const int first = vector * width;
      const Doubles own = device::load(room.values + first);
      const Doubles none{};
      Doubles rank{};
      Doubles below{};
      const auto add_if = [&](int j, const auto& is_before) {
        rank += is_before ? none + 1 : none;
        below += is_before ? device::splat(room.weights[j]) : none;
      };
      // Equal values keep their order.
      const int last = device::smaller(first + width, count);
      for (int j = 0; j < first; ++j) add_if(j, room.values[j] <= own);
      for (int j = first; j < last; ++j) {
        const auto is_earlier = device::lane_numbers<double>() > static_cast<double>(j - first);
        add_if(j, (room.values[j] < own) | ((room.values[j] == own) & is_earlier));
      }
      for (int j = last; j < count; ++j) add_if(j, room.values[j] < own);
      for (int i = first; i < last; ++i) {
        const int place = static_cast<int>(device::lane(rank, i - first));
        room.sorted[place] = room.values[i];
        room.middles[place] = device::lane(below, i - first) + room.weights[i] / 2;
      }
    });
    team.team_barrier();
  }

  KOKKOS_FUNCTION static void summarize(const device::Team& team, Room& room, int count,
                                        int known) {
    const double least = room.sorted[0];
    const double total = device::sum_over(team, count, [&](int i) { return room.weights[i]; });
    const double above_least = device::sum_over(team, count, [&](int i) {
      return room.weights[i] > 0 ? room.weights[i] * (room.values[i] - least) : 0;
    });
    device::for_each(team, knot_count + 1, [&](int knot) {
      room.result[knot] = knot < knot_count ? quantile(room, known, knot_probability(knot) * total)
                                            : least + above_least / total;
    });
    team.team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION static double quantile(const Room& room, int known, double weight) {
    if (weight <= room.middles[0]) return room.sorted[0];
    if (weight >= room.middles[known - 1]) return room.sorted[known - 1];
    int low = 0;
    for (int span = known - 1; span > 1; span -= span / 2) {
      low += room.middles[low + span / 2] <= weight ? span / 2 : 0;
    }
    const double share = (weight - room.middles[low]) / (room.middles[low + 1] - room.middles[low]);
    return room.sorted[low] + share * (room.sorted[low + 1] - room.sorted[low]);
  }

  /// So few values say little about a tail, so it reaches at least as far as a normal one would.
  KOKKOS_FORCEINLINE_FUNCTION static double widened(const double* result, int knot) {
    constexpr double normal_tail = 1.53;  // The 97.5% quantile over the 90% one.
    const double median = result[median_knot];
    if (knot == 0) return device::smaller(result[0], median + normal_tail * (result[1] - median));
    if (knot != knot_count - 1) return result[knot];
    return device::larger(result[knot], median + normal_tail * (result[knot - 1] - median));
  }

  KOKKOS_FUNCTION static void write(const device::Team& team, const Room& room,
                                    const RecentRequest& request, Slot slot, int phase) {
    device::for_each(team, device::divide_up(slot.horizon - phase, request.period), [&](int turn) {
      const int step = phase + turn * request.period;
      if (request.block == 0) {
        for (int knot = 0; knot <= knot_count; ++knot)
          slot.quantile(knot, step) = widened(room.result, knot);
        return;
      }
      // The errors of a block's mean and of the shape within it are independent.
      const double level = slot.quantile(median_knot, step);
      const double shape = room.result[median_knot];
      for (int knot = 0; knot < knot_count; ++knot) {
        const double a = slot.quantile(knot, step) - level;
        const double b = widened(room.result, knot) - shape;
        slot.quantile(knot, step) =
            level + shape + (knot < median_knot ? -1 : 1) * std::sqrt(a * a + b * b);
      }
      slot.mean(step) += room.result[knot_count];
    });
  }
};

}  // namespace

void forecast_from_phases(const Board& board, const device::Array<RecentRequest>& requests) {
  device::launch_teams("emmsp::fit::phase_quantiles", requests.size(),
                       PhaseQuantiles{board, requests});
}

}  // namespace emmsp::fit
