// The members' weights at each step of one forecast, from their losses in its trials.
#pragma once

#include <cmath>

#include "device/launch.hpp"
#include "device/order_statistics.hpp"
#include "fit/ensemble/combiner.hpp"

namespace emmsp::fit {

/// One combination's view of the board.
struct Contest {
  const CombinerInput& input;
  const Combination& task;
  const device::StoredSeries& series;
  int members;

  /// Its data are null if the member has no forecast of that row.
  KOKKOS_FORCEINLINE_FUNCTION Slot slot(int row, int member) const {
    const std::int64_t place = input.places(std::int64_t{row} * members + member);
    if (place < 0) return {nullptr, 0};
    const Slot found = input.board.slot(place, task.horizon);
    return found.has_forecast() ? found : Slot{nullptr, 0};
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

  KOKKOS_FORCEINLINE_FUNCTION double bounded(double value) const {
    return device::larger(task.lowest, device::smaller(value, task.highest));
  }

  /// A member's quantile, with its distance from the median stretched.
  KOKKOS_FORCEINLINE_FUNCTION double quantile(Slot slot, double stretch, int knot, int step) const {
    const double median = slot.quantile(median_knot, step);
    return bounded(median + stretch * (slot.quantile(knot, step) - median));
  }
};

/// Which member is best changes slowly with the step, and one step's losses are noisy. So weights
/// are found at a few nodes, each from the losses of the steps around it, and interpolated.
class MemberWeights {
  static constexpr int nodes = 8;
  enum Sum { own_loss, usual_loss, trial_count, sums };

  struct Room {
    double at_nodes[sums][most_members][nodes];
    double weights[most_members][nodes];
  };

 public:
  static constexpr int scratch_bytes = device::scratch_for<Room>(1);

  /// A combination without trials needs none.
  KOKKOS_FUNCTION static std::size_t doubles_for(int members, int horizon) {
    return static_cast<std::size_t>(sums * members + nodes) * horizon;
  }

  KOKKOS_FUNCTION explicit MemberWeights(const device::Team& team)
      : team_(team), room_(*device::scratch_array<Room>(team, 1)) {}

  /// `loss(slot, member, step, actual)` scores a forecast, and `prior(member)` is a log weight.
  template <class Loss, class Prior>
  KOKKOS_FUNCTION void find(const Contest& contest, double* memory, const Loss& loss,
                            const Prior& prior) {
    horizon_ = contest.task.horizon;
    members_ = contest.members;
    memory_ = memory;
    most_evidence_ = most_evidence(contest);
    team_.team_barrier();
    const bool has_trials = contest.task.trials > 0;
    if (has_trials) add_up_losses(contest, loss);
    team_.team_barrier();
    device::for_each_cell(team_, sums * members_, nodes, [&](int array, int node) {
      room_.at_nodes[array / members_][array % members_][node] =
          has_trials ? around(node, memory_ + array * horizon_) : 0;
    });
    team_.team_barrier();
    device::for_each(team_, nodes, [&](int node) { weigh(contest, node, prior); });
    team_.team_barrier();
  }

  /// A step's place among the nodes. Steps are spaced by their logarithm, except the first few.
  KOKKOS_FUNCTION double place_of(int step) const {
    return horizon_ > 1 ? (nodes - 1) * log_distance(step) / log_distance(horizon_ - 1) : 0;
  }

  KOKKOS_FUNCTION double at(int member, double place) const {
    const int node = device::smaller(static_cast<int>(place), nodes - 2);
    const double* weights = &room_.weights[member][node];
    return weights[0] + (place - node) * (weights[1] - weights[0]);
  }

 private:
  /// Trials in which nothing was sold favour whichever member says 0, and tell nothing of the next
  /// sale. So on sparse counts, they count for no more trials than they hold sales.
  KOKKOS_FUNCTION double most_evidence(const Contest& contest) const {
    const Combination& task = contest.task;
    if (!task.is_sparse || task.trials == 0) return device::infinity;
    const int first = contest.trial(task.trials - 1).origin;
    return device::sum_over(team_, task.origin - first, [&](int i) {
      return contest.series.values[first + i] != 0 ? 1.0 : 0.0;
    });
  }

  KOKKOS_FUNCTION double log_distance(int step) const {
    return std::log1p(step / (1 + horizon_ / 24.0));
  }
  KOKKOS_FORCEINLINE_FUNCTION double& by_step(int sum, int member, int step) const {
    return memory_[(sum * members_ + member) * horizon_ + step];
  }
  KOKKOS_FORCEINLINE_FUNCTION double& nearness(int node, int step) const {
    return by_step(sums, node, step);
  }

  /// A member that missed some trials is compared with the others on the rest alone.
  template <class Loss>
  KOKKOS_FUNCTION void add_up_losses(const Contest& contest, const Loss& loss) const {
    const double node_spacing = log_distance(horizon_ - 1) / (nodes - 1);
    device::for_each(team_, horizon_, [&](int step) {
      for (int array = 0; array < sums * members_; ++array) by_step(0, array, step) = 0;
      const double distance = log_distance(step);
      for (int node = 0; node < nodes; ++node) {
        const double apart = (distance - node * node_spacing) / 0.7;
        nearness(node, step) = std::exp(-0.5 * apart * apart);
      }
    });
    double recency = 1;
    for (int i = 0; i < contest.task.trials; ++i, recency *= 0.97) {
      const TrialRow trial = contest.trial(i);
      Slot slots[most_members];
      int present = 0;
      for (int m = 0; m < members_; ++m) {
        slots[m] = contest.slot(trial.row, m);
        present += slots[m].data != nullptr ? 1 : 0;
      }
      device::for_each(team_, horizon_, [&](int step) {
        const double actual = contest.actual(trial, step);
        if (!is_known(actual) || present == 0) return;
        double total = 0;
        for (int m = 0; m < members_; ++m) {
          if (slots[m].data == nullptr) continue;
          const double own = recency * loss(slots[m], m, step, actual);
          by_step(own_loss, m, step) += own;
          total += own;
        }
        const double usual = total / present;
        for (int m = 0; m < members_; ++m) {
          if (slots[m].data == nullptr) continue;
          by_step(usual_loss, m, step) += usual;
          by_step(trial_count, m, step) += recency;
        }
      });
    }
  }

  KOKKOS_FUNCTION double around(int node, const double* by_steps) const {
    double sum = 0;
    double total = 0;
    for (int step = 0; step < horizon_; ++step) {
      sum += nearness(node, step) * by_steps[step];
      total += nearness(node, step);
    }
    return sum / total;
  }

  KOKKOS_FUNCTION double largest(int sum, int node) const {
    double most = 0;
    for (int m = 0; m < members_; ++m) most = device::larger(most, room_.at_nodes[sum][m][node]);
    return most;
  }

  template <class Prior>
  KOKKOS_FUNCTION void weigh(const Contest& contest, int node, const Prior& prior) const {
    // Overlapping trials share their errors, and count for less.
    const double fresh_share =
        device::smaller(1.0, static_cast<double>(contest.task.spacing) / horizon_);
    const double most_trials =
        largest(trial_count, nodes - 1) / 2 + largest(trial_count, nodes / 2) / 2;
    const double sharpness =
        4 * std::sqrt(device::smaller(fresh_share * most_trials, most_evidence_));
    const double pad = 1e-3 * largest(usual_loss, nodes - 2) + 1e-300;
    double best = -device::infinity;
    for (int m = 0; m < members_; ++m) {
      const auto sum = [&](int which) { return room_.at_nodes[which][m][node]; };
      double worse = std::log((sum(own_loss) + pad) / (sum(usual_loss) + pad));
      // A member gets only part of the credit for doing well in part of the trials.
      if (worse < 0) worse *= sum(trial_count) / largest(trial_count, node);
      const bool has_forecast = contest.slot(contest.task.row, m).data != nullptr;
      room_.weights[m][node] = has_forecast ? prior(m) - sharpness * worse : -device::infinity;
      best = device::larger(best, room_.weights[m][node]);
    }
    double total = 0;
    for (int m = 0; m < members_; ++m)
      total += room_.weights[m][node] = std::exp(room_.weights[m][node] - best);
    for (int m = 0; m < members_; ++m) room_.weights[m][node] /= total;
  }

  const device::Team& team_;
  Room& room_;
  double* memory_ = nullptr;
  double most_evidence_ = 0;
  int horizon_ = 0;
  int members_ = 0;
};

}  // namespace emmsp::fit
