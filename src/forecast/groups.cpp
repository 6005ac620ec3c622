#include "forecast/groups.hpp"

#include <algorithm>
#include <new>
#include <vector>

#include "core/large_pages.hpp"
#include "core/limits.hpp"
#include "emmsp/error.hpp"

namespace emmsp::forecasting {
namespace {

constexpr std::size_t points_in_group = 1'000'000;

/// What a series counts for besides its points, which bounds the number of short ones in a group.
constexpr std::size_t points_of_overhead = 64;

/// The jobs of some neighbouring series. One object serves each group in turn, and so allocates
/// its memory once.
class JobGroup {
 public:
  JobGroup(const Options& options, const Workers& workers, const GroupStages& stages)
      : options_(options),
        workers_(workers),
        stages_(stages),
        calendar_(options),
        learner_(calendar_, {options.parts, stages.wants_causes}, workers) {}

  std::span<Job> prepare(const Inputs& inputs, std::size_t begin, std::size_t end) {
    lay_out(inputs, begin, end);
    errors_.assign(jobs_.size(), {});
    workers_.for_each("emmsp::forecast::plan", jobs_.size(), [&](std::size_t i) {
      // This frees what the last group's job held, which is slow enough to share among threads.
      Job& job = jobs_[i] = {};
      job.series = begin + i;
      job.calendar = &calendar_;
      job.storage = storage_[i];
      try {
        job.input = inputs[begin + i];
        if (job.input.pool == nullptr) job.input.pool = options_.pool.get();
        stages_.plan(job);
      } catch (const Error& error) {
        if (error.kind() == Error::Kind::system) throw;
        errors_[i] = message_of(error);
      }
    });
    for (std::size_t i = 0; i < errors_.size(); ++i) {
      if (!errors_[i].empty()) stages_.fail(begin + i, errors_[i]);
    }
    std::erase_if(jobs_, [&](const Job& job) { return !errors_[job.series - begin].empty(); });
    requests_.clear();
    for (Job& job : jobs_) {
      if (job.cut.training_end == 0) continue;
      requests_.push_back({&job.input, job.settings.period(), job.cut, job.origins().back(),
                           job.horizon_end(), &job.data.effects});
    }
    learner_.learn(requests_);
    workers_.for_each("emmsp::forecast::prepare", jobs_.size(),
                      [&](std::size_t i) { prepare_data(jobs_[i], options_); });
    return jobs_;
  }

 private:
  void lay_out(const Inputs& inputs, std::size_t begin, std::size_t end) {
    // A series past the limit is refused before its values are copied.
    const auto room_for = [&](std::size_t series) {
      return inputs.length_of(series) <= limits::points ? inputs.length_of(series) : 0;
    };
    std::size_t points = 0;
    for (std::size_t series = begin; series < end; ++series) points += room_for(series);
    reserve_large(values_, points);
    values_.resize(points);
    jobs_.resize(end - begin);
    storage_.clear();
    std::span<double> unused = values_;
    for (std::size_t series = begin; series < end; ++series) {
      storage_.push_back(unused.first(room_for(series)));
      unused = unused.subspan(room_for(series));
    }
  }

  const Options& options_;
  const Workers& workers_;
  const GroupStages& stages_;
  Calendar calendar_;
  EffectLearner learner_;
  std::vector<EffectRequest> requests_;
  std::vector<Job> jobs_;
  std::vector<double> values_;
  std::vector<std::span<double>> storage_;  ///< Each job's part of the values.
  std::vector<Message> errors_;
};

}  // namespace

void run_in_groups(const Inputs& inputs, const Options& options, const Workers& workers,
                   const GroupStages& stages) try {
  const auto weight_of = [&](std::size_t i) { return inputs.length_of(i) + points_of_overhead; };
  std::size_t total = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) total += weight_of(i);
  const Progress progress(options.progress);
  JobGroup group(options, workers, stages);
  std::size_t done = 0;
  for (std::size_t begin = 0, end = 0; begin < inputs.size(); begin = end) {
    std::size_t weight = 0;
    while (end < inputs.size() && weight < points_in_group) weight += weight_of(end++);
    const std::span<Job> jobs = group.prepare(inputs, begin, end);
    if (!jobs.empty()) stages.run(jobs, progress.part(done, done + weight, total));
    progress.report(done += weight, total);
  }
} catch (const std::bad_alloc&) {
  throw Error(Error::Kind::system, "out of memory: use fewer series or a shorter history");
}

}  // namespace emmsp::forecasting
