#include <algorithm>
#include <cmath>
#include <type_traits>

#include "device/capacity.hpp"
#include "device/launch.hpp"
#include "device/ordered_sum.hpp"
#include "device/tiles.hpp"
#include "fit/recent/parameters.hpp"
#include "fit/recent/recent.hpp"
#include "fit/recent/weighted_sample.hpp"

namespace emmsp::fit {
namespace {

using Doubles = device::Lanes<double>;
constexpr int phase_lanes = device::lane_count<double>;

KOKKOS_INLINE_FUNCTION int phases_of(const RecentRequest& request) {
  return device::smaller(request.period, request.target.horizon);
}

/// A cycle that the series only partly holds has no block means.
KOKKOS_INLINE_FUNCTION int cycles_of(const RecentRequest& request) {
  const int whole = request.target.origin / request.period;
  return device::smaller(request.cycles, request.block != 0 ? whole : whole + 1);
}

/// The position at the same phase, or on the same date. 29 February looks back to the 28th.
KOKKOS_INLINE_FUNCTION int cycles_before(const RecentRequest& request, int position, int cycles) {
  const int earlier = position - cycles * request.period;
  if (request.leap_day == no_leap_days) return earlier;
  const auto rounded_down = [](int days, int span) {
    return (days - (days < 0 ? span - 1 : 0)) / span;
  };
  const int common_days = years_per_leap_day * request.period;
  // Counted without the leap days, every year is one period long.
  const int common =
      earlier - request.leap_day - rounded_down(position - request.leap_day, common_days + 1) - 1;
  return request.leap_day + common + rounded_down(common, common_days) + 1;
}

/// A batch of requests. Each gets as many places for phases, blocks and cycles as any of them
/// needs.
struct PhaseWork {
  SlotTable slot_table;
  device::Array<RecentRequest> requests;
  PhaseExtent most;
  device::Array<double> block_means;

  KOKKOS_FUNCTION double* means_of(std::int64_t request, int block) const {
    return block_means.data() + (request * most.blocks + block) * most.cycles;
  }
};

struct AverageBlocks {
  PhaseWork work;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    const auto cycle = static_cast<int>(cell % work.most.cycles);
    const auto block = static_cast<int>(cell / work.most.cycles % work.most.blocks);
    const RecentRequest& request = work.requests(cell / work.most.cycles / work.most.blocks);
    if (request.block == 0 || cycle >= cycles_of(request) ||
        block >= device::divide_up(phases_of(request), request.block))
      return;
    const double* values = work.slot_table.series(request.target.series).values +
                           request.target.origin - (cycle + 1) * request.period +
                           block * request.block;
    const auto sums = device::ordered_sums<1>(request.block, [&](int i, auto& sum) {
      sum.of[0] += load_like(sum, values + i) - values[0];
    });
    work.block_means(cell) = values[0] + sums.of[0] / request.block;
  }
};

/// Marks each slot as having a forecast. A phase that finds no values clears the mark later.
struct ExpectForecasts {
  PhaseWork work;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const RecentRequest& request = work.requests(index);
    if (request.block == 0) work.slot_table.slot(request.target).set_header(true);
  }
};

/// What a lane knows of the phase that it works on.
struct Phase {
  const RecentRequest* request = nullptr;  ///< Null if the lane is idle.
  int index = 0;
  int phase = 0;
  int cycles = 0;
  double per_cycle = 0;  ///< A value's weight falls by this factor for each cycle back,
  double per_blur = 0;   ///< and by this for each phase aside.

  KOKKOS_FUNCTION int size() const { return cycles * (2 * request->blur + 1); }
};

/// A lane takes one phase of one request.
struct PhaseQuantiles {
  PhaseWork work;
  device::Array<double> memory;

  static constexpr device::TeamNeeds needs{.threads = device::tiles::phase_team,
                                           .teams_per_multiprocessor = 4};
  static constexpr int team_lanes = needs.threads * phase_lanes;
  static constexpr int item_lanes = device::tiles::phase_groups_in_item * team_lanes;

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const int own_lane = team.team_rank() * phase_lanes;
    double* cells = &memory(std::int64_t{2} * work.most.values * team_lanes * team.league_rank());
    const auto all = static_cast<std::int64_t>(work.requests.size()) * work.most.phases;
    const std::int64_t begin = std::int64_t{item} * item_lanes;
    const std::int64_t end = device::smaller(begin + item_lanes, all);
    Phase latest;
    for (std::int64_t first = begin + own_lane; first < end; first += team_lanes) {
      Phase phases[phase_lanes];
      int size = 0;
      auto index = static_cast<int>(first / work.most.phases);
      auto phase = static_cast<int>(first % work.most.phases);
      for (int lane = 0; lane < phase_lanes && first + lane < end; ++lane) {
        if (phase < phases_of(work.requests(index))) {
          move_to(index, phase, latest);
          phases[lane] = latest;
          size = device::larger(size, latest.size());
        }
        if (++phase < work.most.phases) continue;
        phase = 0;
        ++index;
      }
      if (size > 0) forecast(phases, WeightedSamples(cells + own_lane, team_lanes, size), size);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void move_to(int index, int phase, Phase& latest) const {
    const RecentRequest& request = work.requests(index);
    const RecentRequest* before = latest.request;
    latest.request = &request;
    latest.index = index;
    latest.phase = phase;
    if (before == &request) return;
    latest.cycles = cycles_of(request);
    if (before != nullptr && before->memory == request.memory && before->blur == request.blur &&
        before->blur_step == request.blur_step)
      return;
    latest.per_cycle = std::exp(-1 / request.memory);
    latest.per_blur =
        std::exp(-blur_decay * request.blur_step / (request.blur * request.blur_step + 1));
  }

  KOKKOS_FORCEINLINE_FUNCTION void forecast(const Phase* phases, const WeightedSamples& samples,
                                            int size) const {
    const bool is_together = are_neighbors(phases[0], phases[phase_lanes - 1]);
    if (is_together) gather<Doubles>(phases[0], samples, 0);
    for (int lane = 0; lane < phase_lanes && !is_together; ++lane) {
      int filled =
          phases[lane].request != nullptr ? gather<double>(phases[lane], samples, lane) : 0;
      for (; filled < size; ++filled) samples.set<double>(lane, filled, NAN, 0);
    }
    samples.sort();
    Doubles results[knot_count + 1];
    samples.summarize(results);

    const auto tail = [&](int decile) {
      return results[median_knot] + normal_tail * (results[decile] - results[median_knot]);
    };
    results[0] = device::smaller(results[0], tail(1));
    results[knot_count - 1] = device::larger(results[knot_count - 1], tail(knot_count - 2));
    for (int lane = 0; lane < phase_lanes; ++lane) {
      const Phase& own = phases[lane];
      if (own.request == nullptr) continue;
      const Slot slot = work.slot_table.slot(own.request->target);
      if (own.request->block == 0 && !is_known(device::lane(results[knot_count], lane)))
        slot.set_header(false);
      // The last turn of the period may end among the lanes.
      for (int step = own.phase; step < slot.horizon; step += own.request->period) {
        if (!is_together || step - lane + phase_lanes > slot.horizon) {
          write<double>(own, slot, step,
                        [&](int knot) { return device::lane(results[knot], lane); });
        } else if (lane == 0) {
          write<Doubles>(own, slot, step, [&](int knot) { return results[knot]; });
        }
      }
    }
  }

  /// Whether the lanes hold neighbouring phases of one block, and so read and write side by side.
  KOKKOS_FORCEINLINE_FUNCTION static bool are_neighbors(const Phase& first, const Phase& last) {
    if (phase_lanes == 1 || first.request == nullptr || last.request != first.request) return false;
    if (first.request->leap_day != no_leap_days) return false;
    const int block = first.request->block;
    return block == 0 || first.phase / block == last.phase / block;
  }

  /// Fills one lane's sample, or with Doubles every lane's. Returns its size.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION int gather(const Phase& own, const WeightedSamples& samples,
                                         int lane) const {
    constexpr int width = std::is_same_v<Value, double> ? 1 : phase_lanes;
    const RecentRequest request = *own.request;
    const int origin = request.target.origin;
    const device::StoredSeries& series = work.slot_table.series(request.target.series);
    const double* values = series.values;
    const double* readings = request.block != 0 ? values : series.readings;
    const double* means =
        request.block != 0 ? work.means_of(own.index, own.phase / request.block) : nullptr;
    int filled = 0;
    double of_cycle = 1;
    for (int cycle = 0; cycle < own.cycles; ++cycle, of_cycle *= own.per_cycle) {
      const int centre = cycles_before(request, origin + own.phase, cycle + 1);
      const double mean = means != nullptr ? means[cycle] : 0;
      // Adding a reading's difference from itself turns a gap into NaN, and changes nothing else.
      const auto value_at = [&](int position, auto kind) {
        const auto reading = device::load_as<decltype(kind)>(readings + position);
        return (device::load_as<decltype(kind)>(values + position) - mean) +
               (reading - reading);  // NOLINT(misc-redundant-expression)
      };
      const auto take = [&](int position, double weight) {
        if (position >= 0 && position + width <= origin) {
          samples.set(lane, filled, value_at(position, Value{}), weight);
        } else {
          for (int i = 0; i < width; ++i) {
            const bool is_inside = position + i >= 0 && position + i < origin;
            samples.set<double>(lane + i, filled, is_inside ? value_at(position + i, 0.0) : NAN,
                                weight);
          }
        }
        ++filled;
      };
      take(centre, of_cycle);
      double weight = of_cycle;
      for (int aside = 1; aside <= request.blur; ++aside) {
        weight *= own.per_blur;
        take(centre - aside * request.blur_step, weight);
        take(centre + aside * request.blur_step, weight);
      }
    }
    return filled;
  }

  /// Writes one step, or with Doubles a vector of them. `result(knot)` gives the knots, then the
  /// mean.
  template <class Value, class Result>
  KOKKOS_FORCEINLINE_FUNCTION static void write(const Phase& own, Slot slot, int step,
                                                const Result& result) {
    const auto read = [&](int knot) { return device::load_as<Value>(&slot.quantile(knot, step)); };
    const auto put = [&](int knot, const Value& value) {
      device::store_as(&slot.quantile(knot, step), value);
    };
    if (own.request->block == 0) {
      for (int knot = 0; knot <= knot_count; ++knot) put(knot, result(knot));
      return;
    }
    // The errors of a block's mean and of the shape within it are independent.
    const Value level = read(median_knot);
    const Value shape = result(median_knot);
    for (int knot = 0; knot < knot_count; ++knot) {
      const Value a = read(knot) - level;
      const Value b = result(knot) - shape;
      const Value apart = device::square_root(a * a + b * b);
      put(knot, level + shape + (knot < median_knot ? -apart : apart));
    }
    put(knot_count, read(knot_count) + result(knot_count));
  }
};

}  // namespace

void PhaseExtent::cover(const RecentRequest& request) {
  phases = std::max(phases, phases_of(request));
  cycles = std::max(cycles, request.cycles);
  values = std::max(values, request.cycles * (2 * request.blur + 1));
  if (request.block != 0)
    blocks = std::max(blocks, device::divide_up(phases_of(request), request.block));
}

void PhaseForecaster::forecast(const SlotTable& slot_table,
                               const device::Array<RecentRequest>& requests,
                               const PhaseExtent& most, std::size_t chunk_bytes) {
  if (requests.size() == 0) return;
  const PhaseWork work{slot_table, requests, most,
                       block_means_.take(requests.size() * most.blocks * most.cycles)};
  if (most.blocks > 0) {
    Kokkos::parallel_for("emmsp::fit::block_means", device::Range(0, work.block_means.size()),
                         AverageBlocks{work});
  }
  Kokkos::parallel_for("emmsp::fit::expect_phases", device::Range(0, requests.size()),
                       ExpectForecasts{work});
  const std::size_t doubles_each = std::size_t{2} * PhaseQuantiles::team_lanes * most.values;
  const auto items =
      device::divide_up<std::size_t>(requests.size() * most.phases, PhaseQuantiles::item_lanes);
  const std::size_t teams = device::teams_within(PhaseQuantiles::needs, items,
                                                 sizeof(double) * doubles_each, chunk_bytes);
  device::launch_on_teams("emmsp::fit::phase_quantiles", teams, items,
                          PhaseQuantiles{work, memory_.take(teams * doubles_each)});
}

}  // namespace emmsp::fit
