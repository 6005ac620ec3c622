#include "forecast/refits.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "forecast/classic/point_model.hpp"
#include "forecast/combine/ensemble.hpp"
#include "forecast/prepare/factors.hpp"

namespace emmsp::forecasting {
namespace {

constexpr std::size_t points_at_once = 500'000;

/// Neighbouring origins of one job that have the same effects.
struct RefitWindow {
  int job = 0;
  std::size_t first = 0;  ///< Indices into the job's origins.
  std::size_t last = 0;
  EffectCut cut{};
  Effects effects{};
};

/// Some of a refit's origins, with the values as all of them are to see them.
struct RefitPart {
  Job job;
  int whole = 0;          ///< The job that it is part of...
  std::size_t first = 0;  ///< ...and the index of its first origin there.
  std::vector<double> storage{};
};

/// Gives the refits of a group of jobs in order.
class RefitSchedule {
 public:
  explicit RefitSchedule(std::span<const Job> jobs) : jobs_(jobs) {}

  /// As many as are worth preparing together. None once all have been given.
  std::vector<RefitWindow> next_refits() {
    std::vector<RefitWindow> refits;
    for (std::size_t points = 0;
         job_ < std::ssize(jobs_) && points < points_at_once * device::slice_scale();) {
      const Job& job = jobs_[job_];
      if (origin_ == 0) plan(job);
      RefitWindow refit{job_, origin_, origin_, cut_at(job.origins()[origin_])};
      while (++origin_ < job.origins().size() && cut_at(job.origins()[origin_]) == refit.cut)
        ++refit.last;
      // A refit holds about half as many bytes for each factor as for the values.
      points +=
          (job.origins()[refit.last] + job.settings.horizon()) * (2 + job.input.factor_count()) / 2;
      refits.push_back(std::move(refit));
      if (origin_ < job.origins().size()) continue;
      ++job_;
      origin_ = 0;
    }
    return refits;
  }

 private:
  void plan(const Job& job) {
    launch_ = launch_of(job.input, job.settings);
    planners_.clear();
    planners_.push_back(job.effect_planner(real_extent(job.input.values).begin));
    if (launch_) planners_.push_back(job.effect_planner(launch_->position));
  }

  [[nodiscard]] EffectCut cut_at(int origin) const {
    return planners_[launch_ && launch_->holds_at(origin) ? 1 : 0].cut_at(origin);
  }

  std::span<const Job> jobs_;
  std::optional<Launch> launch_;
  std::vector<EffectPlanner> planners_;  ///< For the whole history, and for that since the launch.
  int job_ = 0;
  std::size_t origin_ = 0;
};

bool changes_nothing(const Effects& effects) {
  return effects.empty() && std::ranges::none_of(effects.factors, &FactorUse::has_effect);
}

/// Refits that find no effects leave the history as it is, so their origins can share trials.
void join_those_without_effects(std::vector<RefitWindow>& refits) {
  std::vector<RefitWindow> joined;
  for (RefitWindow& refit : refits) {
    if (!joined.empty() && joined.back().job == refit.job &&
        joined.back().cut.begin == refit.cut.begin && changes_nothing(joined.back().effects) &&
        changes_nothing(refit.effects)) {
      joined.back().last = refit.last;
    } else {
      joined.push_back(std::move(refit));
    }
  }
  refits = std::move(joined);
}

/// Prepares the values for the origin `last`, and takes the refit's earlier origins that would
/// have the same ones. The user has had the notes on the whole job, so those of a part are dropped.
RefitPart part_ending_at(const Job& whole, const RefitWindow& refit, std::size_t last,
                         const Options& options) {
  const std::span<const int> origins = whole.origins().first(last + 1).subspan(refit.first);
  RefitPart part{{.series = whole.series,
                  .input = whole.input,
                  .calendar = whole.calendar,
                  .storage = {},
                  .settings = whole.settings,
                  .cut = refit.cut,
                  .data = {},
                  .end = origins.back(),
                  .past_origins = {},
                  .notes = {}},
                 refit.job};
  Job& job = part.job;
  job.input.values = job.input.values.first(job.end);
  part.storage.resize(job.end);
  job.data = prepare_values(job.input, job.settings, options.repair_outliers,
                            job.notes_for(options), part.storage, refit.effects);
  job.past_origins.assign(std::ranges::lower_bound(origins, job.data.first_origin), origins.end());
  part.first = last + 1 - job.past_origins.size();
  prepare_factors(job.input, job.settings, job.end, job.settings.horizon(), job.data);
  return part;
}

/// By ascending origins.
std::vector<RefitPart> parts_of(const Job& whole, const RefitWindow& refit,
                                const Options& options) {
  std::vector<RefitPart> parts;
  for (std::size_t end = refit.last + 1; end > refit.first; end = parts.back().first) {
    parts.push_back(part_ending_at(whole, refit, end - 1, options));
  }
  std::ranges::reverse(parts);
  return parts;
}

/// A job comes prepared from all its values, with the effects of its last origin.
bool serves_all_its_origins(const Job& job) {
  if (job.past_origins.empty()) return true;
  const bool has_one_refit = job.origins().size() == 1 || job.cut.training_end == 0;
  return has_one_refit && job.data.first_origin <= job.origins().front() &&
         !launch_of(job.input, job.settings);
}

}  // namespace

void predict_all(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                 const Progress& progress, const PredictionSink& sink) {
  if (!is_ensemble(options.model))
    return predict_by_point_model(jobs, options, fitter, progress, sink);
  if (std::ranges::all_of(jobs, serves_all_its_origins))
    return predict_by_ensemble(jobs, options, fitter, progress, sink);

  std::size_t total = 0;
  for (const Job& job : jobs) total += job.origins().size();
  const Workers& workers = fitter.workers();
  RefitSchedule schedule(jobs);
  EffectLearner learner(*jobs.front().calendar, {.parts = options.parts}, workers);
  std::vector<Predicted> renamed;
  for (std::size_t done = 0; done < total;) {
    std::vector<RefitWindow> refits = schedule.next_refits();
    std::vector<EffectRequest> requests;
    for (RefitWindow& refit : refits) {
      const Job& job = jobs[refit.job];
      if (refit.cut.training_end == 0) continue;
      requests.push_back({&job.input, job.settings.period(), refit.cut, job.origins()[refit.first],
                          job.origins()[refit.last] + job.settings.horizon(), &refit.effects});
    }
    learner.learn(requests);
    join_those_without_effects(refits);
    std::vector<std::vector<RefitPart>> by_refit(refits.size());
    workers.for_each("emmsp::forecast::prepare", refits.size(), [&](std::size_t i) {
      by_refit[i] = parts_of(jobs[refits[i].job], refits[i], options);
      refits[i].effects = {};  // Each part has its own copy.
    });
    std::vector<Job> part_jobs;
    std::vector<const RefitPart*> parts;
    std::size_t count = 0;
    for (std::vector<RefitPart>& of_refit : by_refit) {
      for (RefitPart& part : of_refit) {
        count += part.job.origins().size();
        part_jobs.push_back(std::move(part.job));
        parts.push_back(&part);
      }
    }
    predict_by_ensemble(part_jobs, options, fitter, progress.part(done, done + count, total),
                        [&](std::span<const Predicted> batch) {
                          renamed.assign(batch.begin(), batch.end());
                          for (Predicted& predicted : renamed) {
                            const RefitPart& part = *parts[predicted.job];
                            predicted.job = part.whole;
                            predicted.origin += part.first;
                          }
                          sink(renamed);
                        });
    done += count;
  }
}

}  // namespace emmsp::forecasting
