#include "forecast/combine/pipeline.hpp"

#include <algorithm>
#include <vector>

#include "core/stopwatch.hpp"
#include "forecast/combine/fit_table.hpp"
#include "forecast/members/fitter.hpp"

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

class Pipeline {
 public:
  Pipeline(std::span<const Job> jobs, const Options& options, const Workers& workers,
           const Sink& sink)
      : jobs_(jobs),
        options_(options),
        workers_(workers),
        sink_(sink),
        fitter_(jobs, workers),
        student_(options.levels),
        slice_(std::clamp(12'288 / jobs.front().recipe.horizon(), 64, 512)) {}

  void run(const Progress& progress) {
    std::size_t total = 0;
    for (const Job& job : jobs_) total += job.origins().size();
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
    for (std::span<const Vacancy> rest = missing_; !rest.empty();) {
      const bool is_sliced = options_.model == Model::automatic && rest.size() > slice_;
      const std::size_t count = is_sliced ? slice_ : rest.size();
      const Stopwatch watch;
      fit(rest.first(count));
      if (is_sliced && watch.seconds() < 0.5) slice_ *= 2;
      rest = rest.subspan(count);
      progress.report(missing_.size() - rest.size(), missing_.size());
    }
  }

  void fit(std::span<const Vacancy> vacancies) {
    const auto members = members_of(jobs_.front().recipe);
    for (std::size_t m = 0; m < members.size(); ++m) {
      rows_.clear();
      taken_.clear();
      for (const Vacancy& vacancy : vacancies) {
        if (members[m]->votes(jobs_[vacancy.row.job].recipe, vacancy.row.n) == 0) continue;
        rows_.push_back(vacancy.row);
        taken_.push_back(&vacancy);
      }
      members[m]->forecast(fitter_, rows_, [&](std::size_t i, const Fit& fit) {
        double* place = taken_[i]->values + m * fit_width(jobs_[rows_[i].job].recipe);
        std::copy(fit.spread.begin(), fit.spread.end(),
                  std::copy(fit.forecast.begin(), fit.forecast.end(), place));
        if (fit.has_forecast) *taken_[i]->forecasters |= 1U << m;
      });
    }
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
                          Combiner combiner(options_, student_);
                          for (std::size_t i = begin; i < end; ++i) {
                            combiner.predict(jobs_[queue_[i].table->job()], queue_[i]);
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
  std::vector<Vacancy> missing_;
  std::vector<Row> rows_;
  std::vector<const Vacancy*> taken_;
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
