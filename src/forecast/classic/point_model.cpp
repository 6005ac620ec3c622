#include "forecast/classic/point_model.hpp"

#include <algorithm>
#include <vector>

#include "forecast/classic/classic.hpp"
#include "forecast/classic/intervals.hpp"

namespace emmsp::forecasting {
namespace {

/// Doubles in one handover. Few enough to be still in cache when the sink reads them.
constexpr std::size_t handover_size = 250'000;

/// The range of a job's first n values, for ascending jobs and n.
class RunningRange {
 public:
  double of(const Job& job, int n) {
    const std::span<const double> values = job.data.values;
    if (&job != job_) {
      job_ = &job;
      seen_ = 0;
      lowest_ = highest_ = values[0];
    }
    for (; seen_ < n; ++seen_) {
      lowest_ = std::min(lowest_, values[seen_]);
      highest_ = std::max(highest_, values[seen_]);
    }
    return highest_ - lowest_;
  }

 private:
  const Job* job_ = nullptr;
  int seen_ = 0;
  double lowest_ = 0;
  double highest_ = 0;
};

class PointModel {
 public:
  PointModel(std::span<const Job> jobs, const Options& options, Fitter& fitter,
             const PredictionSink& sink)
      : jobs_(jobs),
        options_(options),
        workers_(fitter.workers()),
        sink_(sink),
        fitter_(fitter),
        levels_(signed_levels(options)),
        student_(levels_) {}

  void run(const Progress& progress) {
    std::size_t total = 0;
    for (const Job& job : jobs_) total += job.origins().size();
    for (std::size_t done = 0; done < total;) {
      const std::size_t count = advance_tables();
      make_pending_fits();
      for (const FitTable& table : tables_) queue_origins(table);
      hand_over();
      progress.report(done += count, total);
    }
  }

 private:
  /// What a queued forecast is finished from.
  struct QueuedSource {
    const FitTable* table;
    double range;
  };

  /// Returns how many origins the tables now serve.
  std::size_t advance_tables() {
    const bool has_trials = !levels_.empty();
    auto budget = static_cast<std::ptrdiff_t>(2 * memory_share(jobs_));
    std::erase_if(tables_, [](const FitTable& table) { return table.is_last(); });
    missing_.clear();
    std::size_t count = 0;
    do {
      if (tables_.empty() || tables_.back().is_last()) {
        tables_.emplace_back(jobs_, next_job_++, has_trials);
      }
      tables_.back().advance(budget, missing_);
      count += tables_.back().end() - tables_.back().begin();
    } while (budget > 0 && tables_.back().is_last() && next_job_ < std::ssize(jobs_));
    return count;
  }

  /// The classic model's scans gain from long runs of origins, so its fits go all at once.
  void make_pending_fits() {
    if (!uses_kernels(options_.model)) {
      return workers_.for_each("emmsp::forecast::naive", missing_.size(), [&](std::size_t i) {
        const Job& job = jobs_[missing_[i].job];
        repeat_history(job, missing_[i].n, std::span(missing_[i].values, job.settings.horizon()));
        *missing_[i].has_forecast = 1;
      });
    }
    std::vector<Request> requests;
    requests.reserve(missing_.size());
    for (const PendingFit& pending : missing_) {
      requests.push_back(classic_search(jobs_[pending.job], pending.job, pending.n));
    }
    fit_classic(fitter_, requests, [&](std::size_t i, const Fit& fit) {
      std::copy(fit.forecast.begin(), fit.forecast.end(), missing_[i].values);
      *missing_[i].has_forecast = fit.has_forecast ? 1 : 0;
    });
  }

  void queue_origins(const FitTable& table) {
    const Job& job = jobs_[table.job()];
    const int horizon = Runs(job, options_).count();
    const std::size_t size = horizon * (1 + levels_.size());
    for (std::size_t origin = table.begin(); origin < table.end(); ++origin) {
      if (queued_size_ + size > columns_.size()) {
        hand_over();
        // Growing by steps keeps a small call small.
        columns_.resize(std::max(size, std::min(8 * columns_.size(), handover_size)));
      }
      queue_.push_back({table.job(), origin, horizon, static_cast<int>(options_.levels.size()),
                        std::span(columns_).subspan(queued_size_, size)});
      sources_.push_back({&table, range_.of(job, job.known_at(origin))});
      queued_size_ += std::max(size, sizeof(Predicted) / sizeof(double));
    }
  }

  void hand_over() {
    if (queue_.empty()) return;
    workers_.for_blocks("emmsp::forecast::finish", queue_.size(),
                        [&](std::size_t begin, std::size_t end) {
                          IntervalEstimator estimator(options_, levels_, student_);
                          for (std::size_t i = begin; i < end; ++i) {
                            estimator.finish(jobs_[queue_[i].job], *sources_[i].table,
                                             sources_[i].range, queue_[i]);
                          }
                        });
    sink_(queue_);
    queue_.clear();
    sources_.clear();
    queued_size_ = 0;
  }

  std::span<const Job> jobs_;
  const Options& options_;
  const Workers& workers_;
  const PredictionSink& sink_;
  Fitter& fitter_;
  std::vector<double> levels_;
  StudentTable student_;
  RunningRange range_;
  int next_job_ = 0;
  std::vector<FitTable> tables_;
  std::vector<PendingFit> missing_;
  std::vector<Predicted> queue_;
  std::vector<QueuedSource> sources_;
  std::vector<double> columns_;
  std::size_t queued_size_ = 0;
};

}  // namespace

void predict_by_point_model(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                            const Progress& progress, const PredictionSink& sink) {
  fitter.turn_to(jobs);
  PointModel(jobs, options, fitter, sink).run(progress);
}

}  // namespace emmsp::forecasting
