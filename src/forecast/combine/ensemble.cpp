#include "forecast/combine/ensemble.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/distribution.hpp"
#include "forecast/combine/parameters.hpp"
#include "forecast/combine/round.hpp"
#include "forecast/prepare/rhythm.hpp"
#include "forecast/runs.hpp"
#include "forecast/student.hpp"

namespace emmsp::forecasting {
namespace {

/// Doubles of finished forecasts that wait for the sink. The more there are, the more origins of a
/// backtest share their trials.
constexpr std::size_t waiting_doubles = 2'000'000;
/// What a waiting forecast takes besides its columns.
constexpr std::size_t doubles_of_overhead = 32;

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

/// Sums over a job's first n values, for ascending jobs and n.
class RunningTotals {
 public:
  void move_to(const Job& job, int n) {
    if (&job != job_) *this = {};
    job_ = &job;
    for (; seen_ < n; ++seen_) {
      real_values += job.data.is_filled(seen_) ? 0 : 1;
      const double given = job.input.values[job.data.offset + seen_];
      are_whole = are_whole && (std::isnan(given) || given == std::trunc(given));
      if (seen_ > 0 && job.data.values[seen_] != job.data.values[seen_ - 1]) last_change_ = seen_;
    }
  }

  /// The mean absolute change since a while before the last one. Older changes may be of another
  /// size altogether.
  [[nodiscard]] double usual_change() const {
    const int first = std::max(last_change_ - changes_averaged, 0);
    double sum = 0;
    for (int t = first; t < last_change_; ++t) {
      sum += std::abs(job_->data.values[t + 1] - job_->data.values[t]);
    }
    return sum / std::max(seen_ - 1 - first, 1);
  }

  int real_values = 0;
  bool are_whole = true;

 private:
  const Job* job_ = nullptr;
  int seen_ = 0;
  int last_change_ = 0;
};

/// Among the latest values, and 0 if any value is negative.
double share_of_zeros(const Job& job, int n, const Rhythm& rhythm) {
  if (n > job.data.first_negative) return 0;
  const int wanted =
      horizons_for_zeros * std::max({job.recipe.horizon(), shortest_horizon_for_zeros,
                                     rhythm.is_fine() ? rhythm.period : 0});
  const auto recent = job.data.values.first(n).last(std::min(n, wanted));
  return static_cast<double>(std::count(recent.begin(), recent.end(), 0.0)) / recent.size();
}

class Ensemble {
 public:
  Ensemble(std::span<const Job> jobs, const Options& options, Fitter& fitter)
      : jobs_(jobs),
        options_(options),
        fitter_(fitter),
        round_(fitter_, lineup_for(options), deviates_for(options), options.summary),
        columns_each_(1 + signed_levels(options).size()) {}

  void run(const Progress& progress, const Sink& sink) {
    std::size_t total = 0;
    for (const Job& job : jobs_) total += job.origins().size();
    for (std::size_t done = 0; done < total; done += waiting_.size()) {
      take_next_origins();
      forecast_waiting(progress.part(done, done + waiting_.size(), total));
      sink(waiting_);
    }
  }

 private:
  Combination combination_at(int j, int n, RunningTotals& totals) const {
    const Job& job = jobs_[j];
    const Rhythm rhythm = rhythm_of(job, n);
    const int horizon = job.recipe.horizon();
    totals.move_to(job, n);
    const double cycles =
        totals.real_values / std::max(1.0 * rhythm.period, 1.0 * horizon / trials_in_horizon);
    const Prepared::Limits limits = job.data.limits(n, options_);
    // Fine data needs more zeros to count as sparse, since its nights may well be zero.
    const double zeros = share_of_zeros(job, n, rhythm);
    const bool sparse = zeros > (rhythm.is_fine() ? sparse_sub_daily_zeros : sparse_zeros);
    const bool is_whole = totals.are_whole && job.data.scale == 1;
    // Counts low enough to be 0 now and then are skewed, so their medians add up to too little.
    const bool suits_mean = sparse || (is_whole && !rhythm.is_fine() && zeros > skewed_zeros);
    return {.series = j,
            .origin = n,
            .horizon = horizon,
            .spacing = trial_spacing(job, n),
            .log_cycles =
                std::clamp(std::log(cycles / usual_cycles), least_log_cycles, most_log_cycles),
            .lowest = std::min(limits.lowest * job.data.scale, largest_safe_value),
            .highest = std::max(limits.highest * job.data.scale, -largest_safe_value),
            .usual_change = totals.usual_change(),
            .is_fine = rhythm.is_fine(),
            .is_sparse = sparse,
            .is_whole = is_whole,
            .gives_mean =
                options_.point == Point::mean || (options_.point == Point::automatic && suits_mean),
            .summary_step = options_.summary ? std::min(Runs(job, options_).step, horizon) : 0};
  }

  void take_next_origins() {
    waiting_.clear();
    std::size_t doubles = 0;
    while (job_ < std::ssize(jobs_) &&
           doubles + doubles_of_overhead * waiting_.size() < waiting_doubles) {
      const int horizon = Runs(jobs_[job_], options_).count();
      waiting_.push_back({job_, origin_, horizon, static_cast<int>(options_.levels.size())});
      doubles += horizon * columns_each_;
      if (++origin_ < jobs_[job_].origins().size()) continue;
      ++job_;
      origin_ = 0;
    }
    describe_waiting();
    columns_.resize(doubles);
    verdicts_.resize(waiting_.size());
    std::span<double> unused = columns_;
    for (Predicted& predicted : waiting_) {
      predicted.columns = unused.first(predicted.horizon * columns_each_);
      unused = unused.subspan(predicted.columns.size());
    }
  }

  /// A job's origins share their totals, so one thread takes them all. The first job may have begun
  /// in an earlier batch.
  void describe_waiting() {
    combinations_.resize(waiting_.size());
    const RunningTotals earlier = totals_;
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
          RunningTotals totals = earlier;
          const std::ptrdiff_t last = first_of(end);
          for (std::ptrdiff_t i = first_of(begin); i < last; ++i) {
            const int job = waiting_[i].job;
            combinations_[i] = combination_at(job, jobs_[job].known_at(waiting_[i].origin), totals);
          }
          if (last == std::ssize(waiting_)) totals_ = totals;
        });
  }

  /// Takes the origins in the order that puts those with the same trials side by side.
  void forecast_waiting(const Progress& progress) {
    order_.resize(waiting_.size());
    std::iota(order_.begin(), order_.end(), 0);
    const auto key = [&](std::size_t i) {
      const Combination& one = combinations_[i];
      return std::tuple(one.series, one.spacing, one.origin % one.spacing, one.origin);
    };
    const auto is_before = [&](auto a, auto b) { return key(a) < key(b); };
    if (!std::is_sorted(order_.begin(), order_.end(), is_before))
      std::sort(order_.begin(), order_.end(), is_before);
    for (std::size_t begin = 0, end = 0; begin < order_.size(); begin = end) {
      round_.clear();
      do {
        round_.add(combinations_[order_[end]]);
      } while (++end < order_.size() && !round_.is_full_for(combinations_[order_[end]]));
      round_.run(progress.part(begin, end, order_.size()));
      fitter_.workers().for_each("emmsp::forecast::publish", end - begin,
                                 [&](std::size_t i) { publish(i, order_[begin + i]); });
      progress.report(end, order_.size());
    }
  }

  void publish(std::size_t in_round, std::size_t place) {
    Predicted& out = waiting_[place];
    const Job& job = jobs_[out.job];
    const std::span<const double> output = round_.output(in_round);
    std::copy(output.begin(), output.end(), out.columns.begin());
    Runs(job, options_).publish(job.data, out.columns, job.known_at(out.origin), options_);
    out.verdict = &(verdicts_[place] = round_.verdict(in_round));
    out.is_too_short = round_.has_only_stand_ins(in_round);
    out.found_no_window = !out.verdict->has_forecast;
  }

  std::span<const Job> jobs_;
  const Options& options_;
  Fitter& fitter_;
  Round round_;
  std::size_t columns_each_;
  int job_ = 0;  ///< With `origin_`, the next to take.
  std::size_t origin_ = 0;
  RunningTotals totals_;
  std::vector<Predicted> waiting_;
  std::vector<Combination> combinations_;
  std::vector<Verdict> verdicts_;
  std::vector<std::size_t> order_;
  std::vector<double> columns_;
};

}  // namespace

void predict_by_ensemble(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                         const Progress& progress, const Sink& sink) {
  fitter.turn_to(jobs);
  Ensemble(jobs, options, fitter).run(progress, sink);
}

}  // namespace emmsp::forecasting
