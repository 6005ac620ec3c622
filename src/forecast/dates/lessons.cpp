#include "forecast/dates/lessons.hpp"

#include <algorithm>
#include <utility>

#include <optional>
#include "forecast/combine/ensemble.hpp"

namespace emmsp::forecasting {
namespace {

constexpr std::size_t points_at_once = 500'000;

/// Neighbouring origins of one job that have the same effects.
struct Lesson {
  int job = 0;
  std::size_t first = 0;  ///< Indices into the job's origins.
  std::size_t last = 0;
  int begin = 0;  ///< Where their history starts.
  int lesson_end = 0;
  Effects effects{};
};

/// Some of a lesson's origins, with the values as all of them are to see them.
struct Part {
  Job job;
  int whole = 0;          ///< The job that it is part of...
  std::size_t first = 0;  ///< ...and the index of its first origin there.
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
      const int first_real = real_extent(job.input.values).begin;
      const std::optional<Launch> launch = launch_of(job.input, job.recipe);
      const auto lesson_at = [&](std::size_t i) {
        const int origin = job.origins()[i];
        const int begin = launch && launch->holds_at(origin) ? launch->position : first_real;
        const EffectFinder finder = job.effect_finder(begin);
        return Lesson{job_, i, i, begin, finder.has_work() ? finder.lesson_end(origin) : 0};
      };
      Lesson lesson = lesson_at(origin_);
      while (++origin_ < job.origins().size()) {
        const Lesson next = lesson_at(origin_);
        if (next.begin != lesson.begin || next.lesson_end != lesson.lesson_end) break;
        ++lesson.last;
      }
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
    if (!joined.empty() && joined.back().job == lesson.job && joined.back().begin == lesson.begin &&
        joined.back().effects.empty() && lesson.effects.empty()) {
      joined.back().last = lesson.last;
    } else {
      joined.push_back(std::move(lesson));
    }
  }
  lessons = std::move(joined);
}

/// Prepares the values for the origin `last`, and takes the lesson's earlier origins that would
/// have the same ones. The user has had the notes on the whole job, so those of a part are dropped.
Part part_ending_at(const Job& whole, const Lesson& lesson, std::size_t last,
                    const Options& options) {
  const std::span<const int> origins = whole.origins().first(last + 1).subspan(lesson.first);
  Part part{{.series = whole.series,
             .input = whole.input,
             .calendar = whole.calendar,
             .storage = {},
             .recipe = whole.recipe,
             .data = {},
             .end = origins.back(),
             .past_origins = {},
             .notes = {}},
            lesson.job};
  Job& job = part.job;
  job.input.values = job.input.values.first(job.end);
  part.storage.resize(job.end);
  job.data = prepare_values(job.input, job.recipe, options.repair_outliers, job.notes_for(options),
                            part.storage, lesson.effects);
  job.past_origins.assign(std::ranges::lower_bound(origins, job.data.first_origin), origins.end());
  part.first = last + 1 - job.past_origins.size();
  for (const std::vector<double>& factor :
       std::span(whole.data.factors).first(whole.input.factor_count())) {
    job.data.factors.emplace_back(factor.begin(),
                                  factor.begin() + job.data.size() + job.recipe.horizon());
  }
  job.data.add_factor_of_effects();
  return part;
}

/// By ascending origins.
std::vector<Part> parts_of(const Job& whole, Lesson lesson, const Options& options) {
  std::vector<Part> parts;
  for (std::size_t end = lesson.last + 1; end > lesson.first; end = parts.back().first) {
    parts.push_back(part_ending_at(whole, lesson, end - 1, options));
  }
  std::ranges::reverse(parts);
  return parts;
}

/// A job comes prepared from all its values, with the effects of its last origin.
bool serves_all_its_origins(const Job& job) {
  if (job.past_origins.empty()) return true;
  const bool has_one_lesson =
      job.origins().size() == 1 || !job.effect_finder(job.data.offset).has_work();
  return has_one_lesson && job.data.first_origin <= job.origins().front() &&
         !launch_of(job.input, job.recipe);
}

}  // namespace

void predict_by_lessons(std::span<const Job> jobs, const Options& options, Fitter& fitter,
                        const Progress& progress, const Sink& sink) {
  if (std::ranges::all_of(jobs, serves_all_its_origins))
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
        lessons[i].effects = job.effect_finder(lessons[i].begin).find(lessons[i].lesson_end, end);
    });
    join_those_without_effects(lessons);
    std::vector<std::vector<Part>> by_lesson(lessons.size());
    workers.for_each("emmsp::forecast::prepare", lessons.size(), [&](std::size_t i) {
      const Job& whole = jobs[lessons[i].job];
      by_lesson[i] = parts_of(whole, std::move(lessons[i]), options);
    });
    std::vector<Job> part_jobs;
    std::vector<const Part*> parts;
    std::size_t count = 0;
    for (std::vector<Part>& of_lesson : by_lesson) {
      for (Part& part : of_lesson) {
        count += part.job.origins().size();
        part_jobs.push_back(std::move(part.job));
        parts.push_back(&part);
      }
    }
    predict_by_ensemble(part_jobs, options, fitter, progress.part(done, done + count, total),
                        [&](std::span<const Predicted> batch) {
                          renamed.assign(batch.begin(), batch.end());
                          for (Predicted& predicted : renamed) {
                            const Part& part = *parts[predicted.job];
                            predicted.job = part.whole;
                            predicted.origin += part.first;
                          }
                          sink(renamed);
                        });
    done += count;
  }
}

}  // namespace emmsp::forecasting
