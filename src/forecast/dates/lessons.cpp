#include "forecast/dates/lessons.hpp"

#include <algorithm>
#include <utility>

#include "forecast/combine/ensemble.hpp"

namespace emmsp::forecasting {
namespace {

constexpr std::size_t points_at_once = 500'000;

/// Neighbouring origins of one job that have the same effects.
struct Lesson {
  int job = 0;
  std::size_t first = 0;  ///< Indices into the job's origins.
  std::size_t last = 0;
  int lesson_end = 0;
  Effects effects{};
  std::vector<double> storage{};
};

/// Gives the lessons of a group of jobs in order.
class Syllabus {
 public:
  explicit Syllabus(std::span<const Job> jobs) : jobs_(jobs) {}

  /// As many as are worth preparing together. None once all have been given.
  std::vector<Lesson> next_lessons() {
    std::vector<Lesson> lessons;
    for (std::size_t points = 0; job_ < std::ssize(jobs_) && points < points_at_once;) {
      const Job& job = jobs_[job_];
      const EffectFinder finder = job.effect_finder();
      const auto end_for = [&](std::size_t i) {
        return finder.has_work() ? finder.lesson_end(job.origins()[i]) : 0;
      };
      Lesson lesson{job_, origin_, origin_, end_for(origin_)};
      while (++origin_ < job.origins().size() && end_for(origin_) == lesson.lesson_end)
        ++lesson.last;
      points += job.origins()[lesson.last] + job.recipe.horizon();
      lessons.push_back(std::move(lesson));
      if (origin_ < job.origins().size()) continue;
      ++job_;
      origin_ = 0;
    }
    return lessons;
  }

 private:
  std::span<const Job> jobs_;
  int job_ = 0;
  std::size_t origin_ = 0;
};

/// Lessons that teach nothing leave the history as it is, so their origins can share trials.
void join_those_without_effects(std::vector<Lesson>& lessons) {
  std::vector<Lesson> joined;
  for (Lesson& lesson : lessons) {
    if (!joined.empty() && joined.back().job == lesson.job && joined.back().effects.empty() &&
        lesson.effects.empty()) {
      joined.back().last = lesson.last;
    } else {
      joined.push_back(std::move(lesson));
    }
  }
  lessons = std::move(joined);
}

/// The user has had the notes on the whole job, so those of a part are dropped.
Job job_for(const Job& whole, Lesson& lesson, const Options& options) {
  Job part{.series = whole.series,
           .input = whole.input,
           .calendar = whole.calendar,
           .storage = {},
           .recipe = whole.recipe,
           .data = {},
           .end = whole.origins()[lesson.last],
           .past_origins = {&whole.origins()[lesson.first], &whole.origins()[lesson.last] + 1},
           .notes = {}};
  part.input.values = part.input.values.first(part.end);
  lesson.storage.resize(part.end);
  part.data = prepare_values(part.input, part.recipe, options.repair_outliers,
                             part.notes_for(options), lesson.storage, std::move(lesson.effects));
  for (const std::vector<double>& factor :
       std::span(whole.data.factors).first(whole.input.factor_count())) {
    part.data.factors.emplace_back(factor.begin(),
                                   factor.begin() + part.data.size() + part.recipe.horizon());
  }
  part.data.add_factor_of_effects();
  return part;
}

}  // namespace

void predict_by_lessons(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                        const Progress& progress, const Sink& sink) {
  // A job comes prepared for its last origin.
  const auto is_ready = [](const Job& job) {
    return job.origins().size() == 1 || !job.effect_finder().has_work();
  };
  if (std::all_of(jobs.begin(), jobs.end(), is_ready))
    return predict_by_ensemble(jobs, options, fitter, progress, sink);

  std::size_t total = 0;
  for (const Job& job : jobs) total += job.origins().size();
  const Workers& workers = fitter.workers();
  Syllabus syllabus(jobs);
  std::vector<Predicted> renamed;
  for (std::size_t done = 0; done < total;) {
    std::vector<Lesson> lessons = syllabus.next_lessons();
    workers.for_each("emmsp::forecast::learn_dates", lessons.size(), [&](std::size_t i) {
      const Job& job = jobs[lessons[i].job];
      const int end = job.origins()[lessons[i].last] + job.recipe.horizon();
      if (lessons[i].lesson_end > 0)
        lessons[i].effects = job.effect_finder().find(lessons[i].lesson_end, end);
    });
    join_those_without_effects(lessons);
    std::vector<Job> parts(lessons.size());
    workers.for_each("emmsp::forecast::prepare", parts.size(), [&](std::size_t i) {
      parts[i] = job_for(jobs[lessons[i].job], lessons[i], options);
    });
    std::size_t count = 0;
    for (const Job& part : parts) count += part.origins().size();
    predict_by_ensemble(parts, options, fitter, progress.part(done, done + count, total),
                        [&](std::span<const Predicted> batch) {
                          renamed.assign(batch.begin(), batch.end());
                          for (Predicted& predicted : renamed) {
                            const Lesson& lesson = lessons[predicted.job];
                            predicted.job = lesson.job;
                            predicted.origin += lesson.first;
                          }
                          sink(renamed);
                        });
    done += count;
  }
}

}  // namespace emmsp::forecasting
