#include "forecast/combine/ensemble.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/distribution.hpp"
#include "core/large_pages.hpp"
#include "forecast/combine/batch.hpp"
#include "forecast/combine/history.hpp"
#include "forecast/combine/parameters.hpp"
#include "forecast/combine/parts.hpp"
#include "forecast/combine/trials.hpp"
#include "forecast/model/student.hpp"
#include "forecast/prepare/runs.hpp"

namespace emmsp::forecasting {
namespace {

/// Doubles of finished forecasts that wait for the sink. The more there are, the more origins of a
/// backtest share their trials.
constexpr std::size_t waiting_doubles = 2'000'000;
/// What a waiting forecast takes besides its columns.
constexpr std::size_t doubles_of_overhead = 96;

std::vector<double> deviates_for(const Options& options) {
  std::vector<double> deviates = signed_levels(options);
  for (double& deviate : deviates) {
    deviate = std::copysign(two_sided_t(deviate, knot_degrees), deviate);
    // A knot must be hit exactly, or a bound of 507 would come out as 506.99999999999994.
    constexpr double rounding = 1e-11;
    for (int knot = 0; knot < knot_count; ++knot) {
      if (std::abs(deviate - knot_deviate(knot)) < rounding) deviate = knot_deviate(knot);
    }
  }
  return deviates;
}

/// Among the latest values.
struct Zeros {
  double share = 0;
  int runs = 0;

  Zeros(const Job& job, int n) {
    const int count =
        std::min(n, horizons_for_zeros * std::max(near_horizon(job, n), +usual_near_horizon));
    for (int t = n - count; t < n; ++t) {
      if (job.data.values[t] != 0) continue;
      share += 1;
      runs += t == n - count || job.data.values[t - 1] != 0 ? 1 : 0;
    }
    share /= count;
  }
};

/// Adds all that depends on how far the members forecast.
PlannedCombination with_horizon(Combination combination, const Job& job, int horizon,
                                int real_values) {
  const int period = seasonality_of(job, combination.origin).period;
  const double cycles = real_values / std::max(1.0 * period, 1.0 * horizon / trials_in_horizon);
  combination.horizon = horizon;
  combination.spacing = trial_spacing(job, combination.origin, horizon);
  combination.log_cycles =
      std::clamp(std::log(cycles / usual_cycles), least_log_cycles, most_log_cycles);
  return {combination, {job, combination}, !job.data.effects.empty()};
}

/// A member's weight over all steps, of which the near forecast gave the first few.
void join_weights(const Diagnostics& near, const Combination& combination,
                  Diagnostics& diagnostics) {
  double steps = 0;
  for (int step = 0; step < combination.near_steps; ++step)
    steps += near_share(step, combination.near_steps);
  const auto share = static_cast<float>(steps / combination.steps);
  for (int m = 0; m < most_members; ++m)
    diagnostics.weights[m] += share * (near.weights[m] - diagnostics.weights[m]);
  if (diagnostics.shift_position < 0) diagnostics.shift_position = near.shift_position;
}

class Ensemble {
 public:
  Ensemble(std::span<const Job> jobs, const Options& options, Fitter& fitter)
      : jobs_(jobs),
        options_(options),
        fitter_(fitter),
        batch_(fitter_, members_for(options), deviates_for(options), options),
        columns_each_(1 + signed_levels(options).size()),
        tiers_(fitter.kept<Lists>().tiers),
        columns_(fitter.kept<Lists>().columns) {}

  void run(const Progress& progress, const PredictionSink& sink) {
    std::size_t total = 0;
    for (const Job& job : jobs_) total += job.origins().size();
    for (std::size_t done = 0; done < total; done += waiting_.size()) {
      take_next_origins();
      const Progress of_batch = progress.part(done, done + waiting_.size(), total);
      const int near_parts = near_steps_.empty() ? 0 : 1;
      forecast_waiting(true, of_batch.part(0, near_parts, near_parts + 1));
      forecast_waiting(false, of_batch.part(near_parts, near_parts + 1, near_parts + 1));
      sink(waiting_);
    }
  }

 private:
  /// One origin's forecast, and that of its near steps if the horizon lies beyond those.
  struct Tiers {
    PlannedCombination whole;
    PlannedCombination near{};
    std::span<double> near_steps{};
  };

  /// The largest, whose memory serves group after group.
  struct Lists {
    std::vector<Tiers> tiers;
    std::vector<double> columns;
  };

  Tiers tiers_at(int j, int n, HistorySummary& history) const {
    const Job& job = jobs_[j];
    const Seasonality seasonality = seasonality_of(job, n);
    const int steps = job.settings.horizon();
    history.move_to(job, n);
    const Zeros zeros(job, n);
    const bool sparse =
        zeros.share > (seasonality.is_fine() ? sparse_sub_daily_zeros : sparse_zeros);
    // The medians of skewed values add up to too little, but one run of zeros is a stop and no
    // skew.
    // Peaks are not added up.
    const bool is_peak = options_.summary && options_.summary->statistic == Summary::Statistic::max;
    const bool suits_mean =
        !is_peak &&
        (sparse || (!seasonality.is_fine() && zeros.share > skewed_zeros && zeros.runs > 1));
    const Combination common{
        .series = j,
        .origin = n,
        .steps = steps,
        .periods = {seasonality.period > 1 ? seasonality.period : 0, seasonality.second_period},
        .support = history.support(options_),

        .is_sparse = sparse,
        .gives_mean =
            options_.point == Point::mean || (options_.point == Point::automatic && suits_mean),
        .measures_correlations = options_.correlations,
        .summary_step = options_.summary ? std::min(Runs(job, options_).step, steps) : 0};
    const int near = near_horizon(job, n);
    Tiers tiers{with_horizon(common, job, std::max(steps, near), history.real_values())};
    if (steps <= near) return tiers;
    tiers.near = with_horizon(common, job, near, history.real_values());
    tiers.near.combination.measures_correlations = false;
    tiers.near.combination.steps = tiers.whole.combination.near_steps = near;
    return tiers;
  }

  [[nodiscard]] std::size_t parts_of(int job) const {
    return options_.parts ? jobs_[job].part_count() : 0;
  }

  void take_next_origins() {
    waiting_.clear();
    std::size_t doubles = 0;
    std::size_t near_doubles = 0;
    while (job_ < std::ssize(jobs_) &&
           doubles + near_doubles + doubles_of_overhead * waiting_.size() < waiting_doubles) {
      const int horizon = Runs(jobs_[job_], options_).count();
      waiting_.push_back({job_, origin_, horizon, static_cast<int>(options_.levels.size())});
      doubles += horizon * (columns_each_ + parts_of(job_));
      const int near = near_horizon(jobs_[job_], jobs_[job_].known_at(origin_));
      if (near < jobs_[job_].settings.horizon()) near_doubles += Slot::size(near);
      if (++origin_ < jobs_[job_].origins().size()) continue;
      ++job_;
      origin_ = 0;
    }
    describe_waiting();
    resize_large(columns_, doubles);
    diagnostics_.resize(waiting_.size());
    std::span<double> unused = columns_;
    for (Predicted& predicted : waiting_) {
      predicted.columns = unused.first(predicted.horizon * columns_each_);
      predicted.parts =
          unused.subspan(predicted.columns.size(), predicted.horizon * parts_of(predicted.job));
      unused = unused.subspan(predicted.columns.size() + predicted.parts.size());
    }
    near_steps_.resize(near_doubles);
    unused = near_steps_;
    for (Tiers& tiers : tiers_) {
      const int steps = tiers.whole.combination.near_steps;
      if (steps > 0) tiers.near_steps = unused.first(Slot::size(steps));
      unused = unused.subspan(tiers.near_steps.size());
    }
  }

  /// A job's origins share their summary, so one thread takes them all. The first job may have
  /// begun in an earlier batch.
  void describe_waiting() {
    resize_large(tiers_, waiting_.size());
    const HistorySummary earlier = history_;
    fitter_.workers().for_blocks(
        "emmsp::forecast::describe", waiting_.back().job - waiting_.front().job + 1,
        [&](std::size_t begin, std::size_t end) {
          const auto first_of = [&](std::size_t job) {
            const auto is_before = [&](const Predicted& one) {
              return one.job < waiting_.front().job + static_cast<int>(job);
            };
            return std::partition_point(waiting_.begin(), waiting_.end(), is_before) -
                   waiting_.begin();
          };
          HistorySummary history = earlier;
          const std::ptrdiff_t last = first_of(end);
          for (std::ptrdiff_t i = first_of(begin); i < last; ++i) {
            const int job = waiting_[i].job;
            tiers_[i] = tiers_at(job, jobs_[job].known_at(waiting_[i].origin), history);
          }
          if (last == std::ssize(waiting_)) history_ = history;
        });
  }

  /// Takes the origins in the order that puts those with the same trials side by side.
  void forecast_waiting(bool near, const Progress& progress) {
    order_.clear();
    for (std::size_t i = 0; i < tiers_.size(); ++i) {
      if (!near || !tiers_[i].near_steps.empty()) order_.push_back(i);
    }
    const auto planned = [&](std::size_t i) -> const PlannedCombination& {
      return near ? tiers_[i].near : tiers_[i].whole;
    };
    const auto key = [&](std::size_t i) {
      const Combination& one = planned(i).combination;
      return std::tuple(one.series, one.horizon, one.spacing, one.origin % one.spacing, one.origin);
    };
    const auto is_before = [&](auto a, auto b) { return key(a) < key(b); };
    if (!std::is_sorted(order_.begin(), order_.end(), is_before))
      std::sort(order_.begin(), order_.end(), is_before);
    for (std::size_t begin = 0, end = 0; begin < order_.size(); begin = end) {
      batch_.clear(near);
      do {
        batch_.add(planned(order_[end]),
                   near ? std::span<double>() : tiers_[order_[end]].near_steps);
      } while (++end < order_.size() && !batch_.is_full_for(planned(order_[end])));
      batch_.run(progress.part(begin, end, order_.size()));
      fitter_.workers().for_each("emmsp::forecast::publish", end - begin, [&](std::size_t i) {
        near ? keep_near_steps(i, order_[begin + i]) : publish(i, order_[begin + i]);
      });
      progress.report(end, order_.size());
    }
  }

  void keep_near_steps(std::size_t in_batch, std::size_t place) {
    std::ranges::copy(batch_.output(in_batch), tiers_[place].near_steps.begin());
    diagnostics_[place] = batch_.diagnostics(in_batch);
  }

  void publish(std::size_t in_batch, std::size_t place) {
    Predicted& out = waiting_[place];
    const Job& job = jobs_[out.job];
    const Combination& whole = tiers_[place].whole.combination;
    const std::span<const double> output = batch_.output(in_batch);
    std::copy(output.begin(), output.end(), out.columns.begin());
    Runs(job, options_).publish(job.data, out.columns, job.known_at(out.origin), options_);
    if (options_.parts) write_parts(job, options_, batch_.changes(in_batch), whole.gives_mean, out);
    Diagnostics diagnostics = batch_.diagnostics(in_batch);
    if (!tiers_[place].near_steps.empty()) join_weights(diagnostics_[place], whole, diagnostics);
    out.diagnostics = &(diagnostics_[place] = diagnostics);
    out.is_too_short = batch_.has_only_stand_ins(in_batch);
    out.found_no_window = !out.diagnostics->has_forecast;
  }

  std::span<const Job> jobs_;
  const Options& options_;
  Fitter& fitter_;
  CombinationBatch batch_;
  std::size_t columns_each_;
  int job_ = 0;  ///< With `origin_`, the next to take.
  std::size_t origin_ = 0;
  HistorySummary history_;
  std::vector<Predicted> waiting_;
  std::vector<Tiers>& tiers_;
  std::vector<Diagnostics> diagnostics_;
  std::vector<std::size_t> order_;
  std::vector<double>& columns_;
  std::vector<double> near_steps_;
};

}  // namespace

void predict_by_ensemble(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                         const Progress& progress, const PredictionSink& sink) {
  fitter.turn_to(jobs);
  Ensemble(jobs, options, fitter).run(progress, sink);
}

}  // namespace emmsp::forecasting
