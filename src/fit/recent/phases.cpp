// A forecast's trials overlap, and most of their steps have the same sample in each. So one kernel
// finds the quantiles once for each position, and a second copies them to the slots.
#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include "device/capacity.hpp"
#include "device/host_blocks.hpp"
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

KOKKOS_INLINE_FUNCTION int phases_of(int period, const Target& target) {
  return device::smaller(period, target.horizon);
}

/// A cycle that the series only partly holds has no block means.
KOKKOS_INLINE_FUNCTION int cycles_of(const PhaseRun& run) {
  const int whole = run.known / run.request.period;
  return device::smaller(run.request.cycles, run.request.block != 0 ? whole : whole + 1);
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

struct PhaseWork {
  SlotTable slot_table;
  device::Array<PhaseRun> runs;
  PhaseExtent most;
  device::Array<double> block_means;
  std::int64_t places;            ///< In whole vectors.
  device::Array<double> results;  ///< Each knot at every place, and then the mean.

  KOKKOS_FUNCTION double* means_of(std::int64_t run, int block) const {
    return block_means.data() + (run * most.blocks + block) * most.cycles;
  }
  KOKKOS_FUNCTION double* result(int knot, std::int64_t place) const {
    return results.data() + knot * places + place;
  }
};

struct AverageBlocks {
  PhaseWork work;

  KOKKOS_FUNCTION void operator()(std::int64_t cell) const {
    const auto cycle = static_cast<int>(cell % work.most.cycles);
    const auto block = static_cast<int>(cell / work.most.cycles % work.most.blocks);
    const PhaseRun& run = work.runs(cell / work.most.cycles / work.most.blocks);
    const RecentRequest& request = run.request;
    if (request.block == 0 || cycle >= cycles_of(run) ||
        block >= device::divide_up(run.positions, request.block))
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

/// One position of a run, counted from its first.
struct Phase {
  int run;
  int phase;
};

/// A lane takes one position of one run.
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
    const std::int64_t begin = std::int64_t{item} * item_lanes;
    const std::int64_t end = device::smaller(begin + item_lanes, work.places);
    const int runs = work.runs.extent_int(0);
    int run = run_at(begin + own_lane);
    for (std::int64_t first = begin + own_lane; first < end; first += team_lanes) {
      Phase phases[phase_lanes];
      int size = 0;
      for (int lane = 0; lane < phase_lanes; ++lane) {
        const int before = run;
        while (run + 1 < runs && work.runs(run + 1).first_place <= first + lane) ++run;
        const PhaseRun& own = work.runs(run);
        phases[lane] = {run, static_cast<int>(first + lane - own.first_place)};
        if (lane == 0 || run != before)
          size = device::larger(size, cycles_of(own) * (2 * own.request.blur + 1));
      }
      forecast(phases, WeightedSamples(cells + own_lane, team_lanes, size), size, first);
    }
  }

  KOKKOS_FUNCTION int run_at(std::int64_t place) const {
    int low = 0;
    for (int high = work.runs.extent_int(0); high - low > 1;) {
      const int middle = low + (high - low) / 2;
      if (work.runs(middle).first_place <= place) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  KOKKOS_FORCEINLINE_FUNCTION void forecast(const Phase* phases, const WeightedSamples& samples,
                                            int size, std::int64_t place) const {
    const bool is_together = are_neighbors(phases[0], phases[phase_lanes - 1]);
    if (is_together) gather<Doubles>(phases[0], samples, 0);
    for (int lane = 0; lane < phase_lanes && !is_together; ++lane) {
      const bool is_idle = phases[lane].phase >= work.runs(phases[lane].run).positions;
      int filled = is_idle ? 0 : gather<double>(phases[lane], samples, lane);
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
    for (int knot = 0; knot <= knot_count; ++knot)
      device::store(work.result(knot, place), results[knot]);
  }

  /// Whether the lanes hold neighbouring phases of one block, and so read side by side.
  KOKKOS_FORCEINLINE_FUNCTION bool are_neighbors(const Phase& first, const Phase& last) const {
    const PhaseRun& run = work.runs(first.run);
    if (phase_lanes == 1 || last.run != first.run || first.phase >= run.positions) return false;
    if (run.request.leap_day != no_leap_days) return false;
    const int block = run.request.block;
    return block == 0 || first.phase / block == last.phase / block;
  }

  /// Fills one lane's sample, or with Doubles every lane's. Returns its size.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION int gather(const Phase& own, const WeightedSamples& samples,
                                         int lane) const {
    constexpr int width = std::is_same_v<Value, double> ? 1 : phase_lanes;
    const PhaseRun run = work.runs(own.run);
    const RecentRequest& request = run.request;
    const int cycles = cycles_of(run);
    const device::StoredSeries& series = work.slot_table.series(request.target.series);
    const double* values = series.values;
    const double* readings = request.block != 0 ? values : series.readings;
    const double* means =
        request.block != 0 ? work.means_of(own.run, own.phase / request.block) : nullptr;
    int filled = 0;
    double of_cycle = 1;
    for (int cycle = 0; cycle < cycles; ++cycle, of_cycle *= run.per_cycle) {
      const int centre = cycles_before(request, request.target.origin + own.phase, cycle + 1);
      const double mean = means != nullptr ? means[cycle] : 0;
      // Adding a reading's difference from itself turns a gap into NaN, and changes nothing else.
      const auto value_at = [&](int position, auto kind) {
        const auto reading = device::load_as<decltype(kind)>(readings + position);
        return (device::load_as<decltype(kind)>(values + position) - mean) +
               (reading - reading);  // NOLINT(misc-redundant-expression)
      };
      const auto take = [&](int position, double weight) {
        if (position >= 0 && position + width <= run.known) {
          samples.set(lane, filled, value_at(position, Value{}), weight);
        } else {
          for (int i = 0; i < width; ++i) {
            const bool is_inside = position + i >= 0 && position + i < run.known;
            samples.set<double>(lane + i, filled, is_inside ? value_at(position + i, 0.0) : NAN,
                                weight);
          }
        }
        ++filled;
      };
      take(centre, of_cycle);
      double weight = of_cycle;
      for (int aside = 1; aside <= request.blur; ++aside) {
        weight *= run.per_blur;
        take(centre - aside * request.blur_step, weight);
        take(centre + aside * request.blur_step, weight);
      }
    }
    return filled;
  }
};

/// A few threads share each target. Each copies a vector of steps at a time.
struct WritePhases {
  PhaseWork work;
  device::Array<PhaseTarget> targets;

  static constexpr int threads = device::tiles::phase_writers;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const PhaseTarget own = targets(thread / threads);
    const auto rank = static_cast<int>(thread % threads);
    const Slot slot = work.slot_table.slot(own.target);
    if (rank == 0 && !own.adds_to_slot) slot.set_header(has_all_phases(own));
    // The steps go through the period again and again. With one phase, they are all one turn.
    const int turn = own.period == 1 ? slot.horizon : own.period;
    for (int begin = 0; begin < slot.horizon; begin += turn) {
      const int length = device::smaller(turn, slot.horizon - begin);
      for (int phase = rank * phase_lanes; phase < length; phase += threads * phase_lanes)
        write(own, slot, phase, begin + phase, length - phase);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const PhaseTarget& own, Slot slot, int phase, int first,
                                         int count) const {
    const double* results = work.result(0, own.first_place);
    const std::int64_t pitch = work.places;
    Doubles knots[knot_count + 1];
    EMMSP_UNROLL
    for (int knot = 0; knot <= knot_count; ++knot, results += pitch)
      knots[knot] = own.period == 1 ? device::splat(*results) : device::load(results + phase);
    if (own.adds_to_slot) add_level(slot, first, count, knots);
    EMMSP_UNROLL
    for (int knot = 0; knot <= knot_count; ++knot)
      device::store_first(&slot.quantile(knot, first), knots[knot], count);
  }

  KOKKOS_FUNCTION bool has_all_phases(const PhaseTarget& own) const {
    const double* means = work.result(knot_count, own.first_place);
    for (int phase = 0; phase < phases_of(own.period, own.target); ++phase) {
      if (!is_known(means[phase])) return false;
    }
    return true;
  }

  /// The errors of a block's mean and of the shape within it are independent.
  KOKKOS_FORCEINLINE_FUNCTION static void add_level(Slot slot, int first, int count,
                                                    Doubles* knots) {
    const auto read = [&](int knot) {
      return device::load_first(&slot.quantile(knot, first), count);
    };
    const Doubles level = read(median_knot);
    const Doubles shape = knots[median_knot];
    EMMSP_UNROLL
    for (int knot = 0; knot < knot_count; ++knot) {
      const Doubles a = read(knot) - level;
      const Doubles b = knots[knot] - shape;
      const Doubles apart = device::square_root(a * a + b * b);
      knots[knot] = level + shape + (knot < median_knot ? -apart : apart);
    }
    knots[knot_count] += read(knot_count);
  }
};

bool has_same_weights(const RecentRequest& a, const RecentRequest& b) {
  return a.memory == b.memory && a.blur == b.blur && a.blur_step == b.blur_step;
}

/// Whether a request's steps follow on from a run's, and read only values before any origin.
bool continues(const PhaseRun& run, const RecentRequest& next) {
  const RecentRequest& first = run.request;
  const int reach = phases_of(next.period, next.target) + next.blur * next.blur_step;
  return next.target.series == first.target.series && next.target.origin >= run.known &&
         next.target.origin <= first.target.origin + run.positions && reach <= next.period &&
         next.target.horizon == first.target.horizon && next.period == first.period &&
         next.block == 0 && first.block == 0 && next.cycles == first.cycles &&
         next.leap_day == first.leap_day && has_same_weights(next, first);
}

/// The run before, which may be null, often has the same weights.
PhaseRun start_run(const RecentRequest& request, std::int64_t place, const PhaseRun* before) {
  if (before != nullptr && has_same_weights(before->request, request))
    return {request, 0, 0, place, before->per_cycle, before->per_blur};
  const double per_blur =
      std::exp(-blur_decay * request.blur_step / (request.blur * request.blur_step + 1));
  return {request, 0, 0, place, std::exp(-1 / request.memory), per_blur};
}

std::int64_t whole_vectors(std::int64_t places) {
  return device::round_up<std::int64_t>(places, phase_lanes);
}

}  // namespace

PhasePlan PhaseForecaster::plan_block(std::span<const RecentRequest> requests, std::size_t begin,
                                      std::size_t end, PhasePlan plan) {
  PhaseRun* run = nullptr;
  for (std::size_t i = begin; i < end; ++i) {
    const RecentRequest& request = requests[i];
    const int phases = phases_of(request.period, request.target);
    if (run == nullptr || !continues(*run, request)) {
      // A run that starts a vector of its own reads its values a vector at a time.
      if (2 * phases > phase_lanes) plan.places = whole_vectors(plan.places);
      run = &(host_runs_[plan.runs++] = start_run(request, plan.places, run));
      plan.most.include({request.cycles, request.cycles * (2 * request.blur + 1),
                         request.block != 0 ? device::divide_up(phases, request.block) : 0});
    }
    const int skipped = request.target.origin - run->request.target.origin;
    run->known = request.target.origin;
    run->positions = skipped + phases;
    plan.places = run->first_place + run->positions;
    host_targets_[i] = {request.target, request.period, request.block != 0,
                        run->first_place + skipped};
  }
  plan.places = whole_vectors(plan.places);
  return plan;
}

/// A block can be placed only once those before it have been counted. So several blocks are planned
/// twice, the first time where they cannot overlap.
PhasePlan PhaseForecaster::plan(std::span<const RecentRequest> requests) {
  resize_large(host_runs_, std::max(host_runs_.size(), requests.size()));
  resize_large(host_targets_, host_runs_.size());
  const device::HostBlocks blocks(requests.size());
  if (blocks.count() == 1) return plan_block(requests, 0, requests.size(), {});
  std::vector<PhasePlan> plans(blocks.count());
  blocks.for_each("emmsp::fit::count_phases", [&](std::size_t block, auto begin, auto end) {
    plans[block] = plan_block(requests, begin, end, {.runs = begin});
    plans[block].runs -= begin;
  });
  PhasePlan all;
  for (PhasePlan& plan : plans) {
    const PhasePlan own = std::exchange(plan, all);
    all.runs += own.runs;
    all.places += own.places;
    all.most.include(own.most);
  }
  blocks.for_each("emmsp::fit::plan_phases", [&](std::size_t block, auto begin, auto end) {
    plan_block(requests, begin, end, plans[block]);
  });
  return all;
}

void PhaseForecaster::forecast(const SlotTable& slot_table, std::span<const RecentRequest> requests,
                               std::size_t chunk_bytes) {
  if (requests.empty()) return;
  const auto [runs, places, most] = plan(requests);
  // The last target's last vector may end past the results.
  const PhaseWork work{slot_table, runs_.mirror_of(std::span(host_runs_).first(runs)),
                       most,       block_means_.take(runs * most.blocks * most.cycles),
                       places,     results_.take((knot_count + 1) * places + phase_lanes)};
  const auto targets = targets_.mirror_of(std::span(host_targets_).first(requests.size()));
  if (most.blocks > 0) {
    Kokkos::parallel_for("emmsp::fit::block_means", device::Range(0, work.block_means.size()),
                         AverageBlocks{work});
  }
  const std::size_t doubles_each = std::size_t{2} * PhaseQuantiles::team_lanes * most.values;
  const auto items = device::divide_up<std::size_t>(places, PhaseQuantiles::item_lanes);
  const std::size_t teams = device::teams_within(PhaseQuantiles::needs, items,
                                                 sizeof(double) * doubles_each, chunk_bytes);
  device::launch_on_teams("emmsp::fit::phase_quantiles", teams, items,
                          PhaseQuantiles{work, memory_.take(teams * doubles_each)});
  Kokkos::parallel_for("emmsp::fit::write_phases",
                       device::Range(0, requests.size() * WritePhases::threads),
                       WritePhases{work, targets});
}

}  // namespace emmsp::fit
