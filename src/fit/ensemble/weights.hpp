// The members' weights at each step of one forecast, from their losses in its trials.
#pragma once

#include <cmath>

#include "device/lane_math.hpp"
#include "device/launch.hpp"
#include "device/order_statistics.hpp"
#include "fit/ensemble/combiner.hpp"

namespace emmsp::fit {

/// One combination's view of the slot table.
struct TrialForecasts {
  const CombinerInput& input;
  const Combination& task;
  const device::StoredSeries& series;
  int members;

  /// Its data are null if the member has no forecast of that row.
  KOKKOS_FORCEINLINE_FUNCTION Slot slot(int row, int member) const {
    const std::int64_t place = input.places(std::int64_t{row} * members + member);
    if (place < 0) return {nullptr, 0};
    const Slot found = input.slot_table.slot(place, task.horizon);
    return found.has_forecast() ? found : Slot{nullptr, 0};
  }

  /// The slot table outgrows a CPU's own cache, and its slots are too short for the CPU to foresee.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int row) const {
    constexpr int most_steps = 32;
    for (int m = 0; !device::is_gpu && task.horizon <= most_steps && m < members; ++m) {
      const std::int64_t place = input.places(std::int64_t{row} * members + m);
      if (place >= 0)
        device::prefetch(input.slot_table.slots.data() + place, Slot::size(task.horizon));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION TrialRow trial(int i) const {
    return input.trials(task.first_trial + i);
  }

  /// What followed a trial's origin. NaN in a gap, or where it is not known yet.
  KOKKOS_FORCEINLINE_FUNCTION double actual(const TrialRow& trial, int step) const {
    const int position = trial.origin + step;
    return position < task.origin && is_known(series.readings[position]) ? series.values[position]
                                                                         : NAN;
  }

  /// Calls `visit(first_step, actuals)` on the team's threads for each vector of a trial's steps.
  /// Lanes past the horizon have no actual value, and what they read from a slot means nothing.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_known_steps(const device::Team& team, const TrialRow& trial,
                                                   const Visit& visit) const {
    const int steps = device::smaller(task.horizon, task.origin - trial.origin);
    device::for_each_vector(team, steps, [&](int first) {
      const int position = trial.origin + first;
      const Steps readings = device::load_first(series.readings + position, series.size - position);
      const Steps values = device::load_first(series.values + position, series.size - position);
      // Adding a reading's difference from itself turns a gap into NaN, and changes nothing else.
      const Steps actuals = values + (readings - readings);  // NOLINT(misc-redundant-expression)
      visit(first,
            steps_from(first) < static_cast<double>(steps) ? actuals : device::splat<double>(NAN));
    });
  }

  /// `Value` is double or Steps.
  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION Value bounded(const Value& value) const {
    return device::larger(task.support.lowest_ordinary - Value{},
                          device::smaller(value, task.support.highest_ordinary - Value{}));
  }

  /// A member's quantile, with its distance from the median stretched.
  template <class Value = double>
  KOKKOS_FORCEINLINE_FUNCTION Value quantile(Slot slot, double stretch, int knot, int step) const {
    const auto median = device::load_as<Value>(&slot.quantile(median_knot, step));
    return bounded(median +
                   stretch * (device::load_as<Value>(&slot.quantile(knot, step)) - median));
  }
};

/// `value` where the actual value is known, and else 0.
KOKKOS_FORCEINLINE_FUNCTION Steps where_known(const Steps& actuals, const Steps& value) {
  return actuals == actuals ? value : Steps{};  // NOLINT(misc-redundant-expression): tests for NaN.
}

/// Which member is best changes slowly with the step, and one step's losses are noisy. So weights
/// are found at a few nodes, each from the losses of the steps around it, and interpolated.
class MemberWeights {
  static constexpr int nodes = weight_nodes;
  using Nodes = device::Lanes<double>;
  static_assert(nodes % step_lanes == 0);
  enum Sum { own_loss, usual_loss, trial_count, sums };

  struct NodeScratch {
    double at_nodes[sums][most_members][nodes];
    double weights[most_members][nodes];
  };

 public:
  static constexpr int scratch_bytes = device::scratch_for<NodeScratch>(1);

  /// A combination without trials needs none.
  KOKKOS_FUNCTION static std::size_t doubles_for(int members, int horizon) {
    return static_cast<std::size_t>(sums * members + nodes) *
           device::round_up(horizon, +step_lanes);
  }

  KOKKOS_FUNCTION explicit MemberWeights(const device::Team& team)
      : team_(team), room_(*device::scratch_array<NodeScratch>(team, 1)) {}

  /// `loss(slot, member, first_step, actuals)` scores some steps, and `prior(member)` is a log
  /// weight.
  template <class Loss, class Prior>
  KOKKOS_FUNCTION void find(const TrialForecasts& view, double* memory, const Loss& loss,
                            const Prior& prior) {
    horizon_ = view.task.horizon;
    pitch_ = device::round_up(horizon_, +step_lanes);
    last_distance_ = log_distance(horizon_ - 1);
    members_ = view.members;
    memory_ = memory;
    most_evidence_ = most_evidence(view);
    team_.team_barrier();
    const bool has_trials = view.task.trials > 0;
    if (has_trials) add_up_losses(view, loss);
    team_.team_barrier();
    device::for_each_cell(team_, sums * members_, nodes / step_lanes, [&](int array, int vector) {
      const int node = vector * step_lanes;
      device::store(&room_.at_nodes[array / members_][array % members_][node],
                    has_trials ? around(node, memory_ + array * pitch_) : Nodes{});
    });
    team_.team_barrier();
    device::for_each_vector(team_, nodes, [&](int node) { weigh(view, node, prior); });
    team_.team_barrier();
  }

  /// Calls `visit(member, weights)` for each member, with its weights at the steps from `first` on.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_at(int first, const Visit& visit) const {
    const double per_distance = horizon_ > 1 ? (nodes - 1) / last_distance_ : 0;
    const Steps place =
        device::smaller(per_distance * log_distances(first), device::splat(nodes - 1.0));
    Steps shares[nodes];
    EMMSP_UNROLL
    for (int node = 0; node < nodes; ++node)
      shares[node] =
          device::larger(1 - device::magnitude(place - static_cast<double>(node)), Steps{});
    for (int m = 0; m < members_; ++m) {
      Steps weight{};
      EMMSP_UNROLL
      for (int node = 0; node < nodes; ++node) weight += shares[node] * room_.weights[m][node];
      visit(m, weight);
    }
  }

  /// A step's place among the nodes. Steps are spaced by their logarithm, except the first few.
  KOKKOS_FUNCTION double place_of(int step) const {
    return horizon_ > 1 ? (nodes - 1) * log_distance(step) / last_distance_ : 0;
  }

  KOKKOS_FUNCTION double at(int member, double place) const {
    const int node = device::smaller(static_cast<int>(place), nodes - 2);
    const double* weights = &room_.weights[member][node];
    return weights[0] + (place - node) * (weights[1] - weights[0]);
  }

 private:
  /// Trials in which nothing was sold favour whichever member says 0, and tell nothing of the next
  /// sale. So on sparse counts, they count for no more trials than they hold sales.
  KOKKOS_FUNCTION double most_evidence(const TrialForecasts& view) const {
    const Combination& task = view.task;
    if (!task.is_sparse || task.trials == 0) return device::infinity;
    const int first = view.trial(task.trials - 1).origin;
    return device::sum_over(team_, task.origin - first,
                            [&](int i) { return view.series.values[first + i] != 0 ? 1.0 : 0.0; });
  }

  KOKKOS_FUNCTION double log_distance(int step) const {
    return std::log1p(step / (1 + horizon_ / horizon_per_even_part));
  }
  KOKKOS_FORCEINLINE_FUNCTION Steps log_distances(int first) const {
    return device::logarithm(1 + steps_from(first) * (1 / (1 + horizon_ / horizon_per_even_part)));
  }
  KOKKOS_FORCEINLINE_FUNCTION double& by_step(int sum, int member, int step) const {
    return memory_[(sum * members_ + member) * pitch_ + step];
  }
  KOKKOS_FORCEINLINE_FUNCTION double& nearness(int node, int step) const {
    return by_step(sums, 0, step * nodes + node);
  }

  /// A member that missed some trials is compared with the others on the rest alone.
  template <class Loss>
  KOKKOS_FUNCTION void add_up_losses(const TrialForecasts& view, const Loss& loss) const {
    const double node_spacing = last_distance_ / (nodes - 1);
    device::for_each_vector(team_, horizon_, [&](int first) {
      const Steps distances = log_distances(first);
      for (int i = 0; i < step_lanes && first + i < horizon_; ++i) {
        for (int node = 0; node < nodes; node += step_lanes) {
          const Nodes apart =
              (device::lane(distances, i) - steps_from(node) * node_spacing) * (1 / node_width);
          device::store(&nearness(node, first + i), device::exponential(-0.5 * apart * apart));
        }
      }
    });
    device::for_each(team_, sums * members_ * pitch_, [&](int cell) { memory_[cell] = 0; });
    team_.team_barrier();
    double recency = 1;
    for (int i = 0; i < view.task.trials; ++i, recency *= trial_recency) {
      const TrialRow trial = view.trial(i);
      Slot slots[most_members];
      int present = 0;
      for (int m = 0; m < members_; ++m) {
        slots[m] = view.slot(trial.row, m);
        present += slots[m].data != nullptr ? 1 : 0;
      }
      if (present == 0) continue;
      view.for_known_steps(team_, trial, [&](int first, const Steps& actuals) {
        const auto add = [&](int sum, int member, const Steps& value) {
          double* cell = &by_step(sum, member, first);
          device::store(cell, device::load(cell) + value);
        };
        Steps total{};
        for (int m = 0; m < members_; ++m) {
          if (slots[m].data == nullptr) continue;
          const Steps own = where_known(actuals, recency * loss(slots[m], m, first, actuals));
          add(own_loss, m, own);
          total += own;
        }
        const Steps usual = total * (1.0 / present);
        for (int m = 0; m < members_; ++m) {
          if (slots[m].data == nullptr) continue;
          add(usual_loss, m, usual);
          add(trial_count, m, where_known(actuals, device::splat(recency)));
        }
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Nodes around(int node, const double* by_steps) const {
    Nodes sum{};
    Nodes total{};
    for (int step = 0; step < horizon_; ++step) {
      const Nodes weight = device::load(&nearness(node, step));
      sum += weight * by_steps[step];
      total += weight;
    }
    return sum / total;
  }

  /// Among the members. `Value` is double for one node, or Nodes for those from `node` on.
  template <class Value = double>
  KOKKOS_FORCEINLINE_FUNCTION Value largest(int sum, int node) const {
    Value most{};
    for (int m = 0; m < members_; ++m)
      most = device::larger(most, device::load_as<Value>(&room_.at_nodes[sum][m][node]));
    return most;
  }

  template <class Prior>
  KOKKOS_FUNCTION void weigh(const TrialForecasts& view, int node, const Prior& prior) const {
    // Overlapping trials share their errors, and count for less.
    const double fresh_share =
        device::smaller(1.0, static_cast<double>(view.task.spacing) / horizon_);
    const double most_trials =
        largest(trial_count, nodes - 1) / 2 + largest(trial_count, nodes / 2) / 2;
    const double sharpness =
        loss_power * std::sqrt(device::smaller(fresh_share * most_trials, most_evidence_));
    const double pad = loss_padding * largest(usual_loss, nodes - 2) + least_padding;
    const auto most_counted = largest<Nodes>(trial_count, node);
    const auto weights = [&](int m) { return &room_.weights[m][node]; };
    Nodes best = device::splat(-device::infinity);
    for (int m = 0; m < members_; ++m) {
      const auto sum = [&](int which) { return device::load(&room_.at_nodes[which][m][node]); };
      Nodes worse = device::logarithm((sum(own_loss) + pad) / (sum(usual_loss) + pad));
      // A member gets only part of the credit for doing well in part of the trials.
      worse = worse < 0 ? worse * (sum(trial_count) / most_counted) : worse;
      const bool has_forecast = view.slot(view.task.row, m).data != nullptr;
      const Nodes log_weight =
          has_forecast ? prior(m) - sharpness * worse : device::splat(-device::infinity);
      device::store(weights(m), log_weight);
      best = device::larger(best, log_weight);
    }
    Nodes total{};
    for (int m = 0; m < members_; ++m) {
      const Nodes weight = device::exponential(device::load(weights(m)) - best);
      device::store(weights(m), weight);
      total += weight;
    }
    for (int m = 0; m < members_; ++m) device::store(weights(m), device::load(weights(m)) / total);
  }

  const device::Team& team_;
  NodeScratch& room_;
  double* memory_ = nullptr;
  double most_evidence_ = 0;
  double last_distance_ = 0;
  int horizon_ = 0;
  int pitch_ = 0;  ///< The horizon in whole vectors.
  int members_ = 0;
};

}  // namespace emmsp::fit
