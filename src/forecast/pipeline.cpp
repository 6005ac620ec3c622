#include "forecast/pipeline.hpp"

#include <algorithm>
#include <vector>

#include "core/stopwatch.hpp"
#include "forecast/fit_table.hpp"
#include "forecast/fitter.hpp"

namespace emmsp::forecasting {
namespace {

/// Doubles in one handover. Few enough to be still in cache when the sink reads them.
constexpr std::size_t handover_size = 250'000;

/// Keeps the mean of the members' fits in `row`.
void add_member(const Row& row, const Fit& fit, int votes) {
  const int horizon = static_cast<int>(fit.forecast.size());
  if (*row.votes == 0) {
    std::copy(fit.forecast.begin(), fit.forecast.end(), row.values);
    std::copy(fit.spread.begin(), fit.spread.end(), row.values + horizon);
  } else if (fit.used > 0) {
    const double share = static_cast<double>(votes) / (*row.votes + votes);
    for (int h = 0; h < horizon; ++h) {
      row.values[h] += share * (fit.forecast[h] - row.values[h]);
      row.values[horizon + h] += share * (fit.spread[h] - row.values[horizon + h]);
    }
  }
  if (fit.used > 0) *row.votes += votes;
}

/// The range of a job's first n values, for ascending jobs and n.
class RunningRange {
 public:
  double of(const Job& job, int n) {
    const std::vector<double>& values = job.data.values;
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

class Pipeline {
 public:
  Pipeline(std::span<const Job> jobs, const Options& options, const Workers& workers,
           const Sink& sink)
      : jobs_(jobs),
        options_(options),
        workers_(workers),
        sink_(sink),
        fitter_(jobs, workers, Fitter::Want::forecasts),
        student_(options.levels),
        slice_(std::clamp(12'288 / jobs.front().recipe.horizon(), 64, 512)) {}

  void run(const Progress& progress) {
    std::size_t total = 0;
    for (const Job& job : jobs_) total += job.origins.size();
    for (std::size_t done = 0; done < total;) {
      const std::size_t count = advance_tables();
      fit_missing(progress.part(done, done + count, total));
      for (const FitTable& table : tables_) queue_origins(table);
      hand_over();
      done += count;
    }
  }

 private:
  /// Returns how many origins the tables now serve.
  std::size_t advance_tables() {
    const bool has_trials = options_.model == Model::automatic || !options_.levels.empty();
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

  /// Ridge fits are slow enough to go in slices of about a second, for the sake of progress.
  /// The classic model's scans gain from long runs of origins, so its fits go all at once.
  void fit_missing(const Progress& progress) {
    for (std::span<const Row> rest = missing_; !rest.empty();) {
      const bool is_sliced = options_.model == Model::automatic && rest.size() > slice_;
      const std::size_t count = is_sliced ? slice_ : rest.size();
      const Stopwatch watch;
      fit(rest.first(count));
      if (is_sliced && watch.seconds() < 0.5) slice_ *= 2;
      rest = rest.subspan(count);
      progress.report(missing_.size() - rest.size(), missing_.size());
    }
  }

  void fit(std::span<const Row> rows) {
    if (!uses_kernels(options_.model)) {
      return workers_.for_each("emmsp::forecast::naive", rows.size(), [&](std::size_t i) {
        const Job& job = jobs_[rows[i].job];
        repeat_history(job, rows[i].n, std::span(rows[i].values, job.recipe.horizon()));
        *rows[i].votes = 1;
      });
    }
    const bool has_one_member = options_.model == Model::classic || options_.window != 0;
    for (const Member member : all_members) {
      if ((member == Member::only) == has_one_member) fit_member(member, rows);
    }
  }

  void fit_member(Member member, std::span<const Row> rows) {
    struct Target {
      int row;
      int votes;
    };
    std::vector<Request> requests;
    std::vector<Target> targets;
    requests.reserve(rows.size());
    targets.reserve(rows.size());
    for (int i = 0; i < std::ssize(rows); ++i) {
      if (const auto part = jobs_[rows[i].job].recipe.member(member, rows[i].job, rows[i].n)) {
        requests.push_back(part->request);
        targets.push_back({i, part->votes});
      }
    }
    fitter_.run(member, requests, [&](std::size_t i, const Fit& result) {
      add_member(rows[targets[i].row], result, targets[i].votes);
    });
  }

  void queue_origins(const FitTable& table) {
    const Job& job = jobs_[table.job()];
    const int horizon = job.recipe.horizon();
    const std::size_t size = horizon * (1 + 2 * options_.levels.size());
    for (std::size_t origin = table.begin(); origin < table.end(); ++origin) {
      if (queued_size_ + size > columns_.size()) {
        hand_over();
        // Growing by steps keeps a small call small.
        columns_.resize(std::max(size, std::min(8 * columns_.size(), handover_size)));
      }
      queue_.push_back({&table, origin, range_.of(job, job.known_at(origin)),
                        std::span(columns_).subspan(queued_size_, size), horizon});
      queued_size_ += std::max(size, sizeof(Predicted) / sizeof(double));
    }
  }

  void hand_over() {
    if (queue_.empty()) return;
    workers_.for_blocks("emmsp::forecast::finish", queue_.size(),
                        [&](std::size_t begin, std::size_t end) {
                          Predictor predictor(options_, student_);
                          for (std::size_t i = begin; i < end; ++i) {
                            predictor.predict(jobs_[queue_[i].table->job()], queue_[i]);
                          }
                        });
    sink_(queue_);
    queue_.clear();
    queued_size_ = 0;
  }

  std::span<const Job> jobs_;
  const Options& options_;
  const Workers& workers_;
  const Sink& sink_;
  Fitter fitter_;
  StudentTable student_;
  std::size_t slice_;  ///< Fits at a time. Long horizons make slow fits, and start with fewer.
  RunningRange range_;
  int next_job_ = 0;
  std::vector<FitTable> tables_;
  std::vector<Row> missing_;
  std::vector<Predicted> queue_;
  std::vector<double> columns_;
  std::size_t queued_size_ = 0;
};

}  // namespace

void predict_all(std::span<const Job> jobs, const Options& options, const Workers& workers,
                 const Progress& progress, const Sink& sink) {
  Pipeline(jobs, options, workers, sink).run(progress);
}

}  // namespace emmsp::forecasting
