// emmsp::tune: the classic model's error for each of several window lengths.
#include <algorithm>

#include "core/limits.hpp"
#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/classic/classic.hpp"
#include "forecast/evaluate/origins.hpp"
#include "forecast/evaluate/parameters.hpp"
#include "forecast/evaluate/scores.hpp"
#include "forecast/groups.hpp"
#include "forecast/series/option_checks.hpp"

namespace emmsp::forecasting {
namespace {

constexpr std::size_t requests_at_once = 100'000;

std::vector<int> multiples_of_period(const ModelSettings& settings) {
  const int unit = settings.period() > 1 ? settings.period() : std::max(settings.horizon(), 2);
  std::vector<int> windows;
  for (int k = 1; k <= default_windows && k * unit <= limits::window; ++k) {
    windows.push_back(k * unit);
  }
  return windows;
}

/// All windows must be compared on the same origins. So this drops the windows that are too long
/// for an origin in the later half of the series, and then the origins too early for the longest.
void keep_comparable(Job& job, std::vector<int>& windows) {
  const int begin = job.cut.begin;
  const auto half = std::lower_bound(job.past_origins.begin(), job.past_origins.end(),
                                     begin + (job.end - begin) / 2);
  const auto fits = [&](int window, int origin) {
    return job.settings.with_window(window).can_fit(origin - begin);
  };
  const int pivot = half == job.past_origins.end() ? job.past_origins.back() : *half;
  std::erase_if(windows, [&](int window) { return !fits(window, pivot); });
  std::erase_if(job.past_origins,
                [&](int origin) { return windows.empty() || !fits(windows.back(), origin); });
}

void plan_tuning(Job& job, const Options& options, const Origins& origins,
                 const std::vector<int>& given, Tuning& result) {
  plan_backtest(job, options, origins);
  const Notes notes = job.notes_for(options);
  std::vector<int> windows = given.empty() ? multiples_of_period(job.settings) : given;
  const std::size_t had_origins = job.past_origins.size();
  keep_comparable(job, windows);
  if (job.past_origins.size() < 2) {
    throw MessageError(
        Error::Kind::data,
        Message("tuning needs two origins, each after a window and a horizon of values: give more "
                "values, more {}, or shorter {} or {}",
                notes.option("origins"), notes.option("windows"), notes.option("horizon")));
  }
  if (windows.size() < given.size()) {
    notes.add(Note::Kind::origins,
              Message("left out {} longer than {}, for which the series is too short",
                      count_of(given.size() - windows.size(), "window"), windows.back()));
  }
  if (job.past_origins.size() < had_origins && !origins.all) {
    notes.add(Note::Kind::origins,
              Message("left out {} too early for the longest window",
                      count_of(had_origins - job.past_origins.size(), "origin")));
  }
  for (const int window : windows) result.scores.push_back({window});
}

/// Backtests every window of a group of jobs. Requests go by series, origin, then window, the order
/// in which the engine shares work between windows.
class Tuner {
 public:
  Tuner(std::span<const Job> jobs, const Options& options, const Workers& workers,
        std::vector<Tuning>& results)
      : jobs_(jobs), options_(options), results_(results), fitter_(jobs, workers) {}

  void run(const Progress& progress) {
    std::size_t total = 0;
    for (const Job& job : jobs_) total += job.past_origins.size();
    std::size_t done = 0;
    for (int j = 0; j < std::ssize(jobs_); ++j) {
      for (std::size_t origin = 0; origin < jobs_[j].past_origins.size(); ++origin) {
        queue(j, origin);
        if (++done < total && requests_.size() < requests_at_once) continue;
        score_queued();
        progress.report(done, total);
      }
    }
  }

 private:
  struct TunedFit {
    std::size_t origin = 0;
    std::size_t window = 0;
    ScoreSums error_sums{};
  };

  void queue(int j, std::size_t origin) {
    const Job& job = jobs_[j];
    const std::vector<WindowScore>& scores = results_[job.series].scores;
    for (std::size_t w = 0; w < scores.size(); ++w) {
      requests_.push_back(job.settings.request(j, job.known_at(origin), scores[w].window));
      places_.push_back({origin, w});
    }
  }

  void score_queued() {
    fit_classic(fitter_, requests_, [&](std::size_t i, const Fit& fit) {
      const Job& job = jobs_[requests_[i].series];
      job.data.publish(fit.forecast, requests_[i].origin, options_);
      const auto actual = job.input.values.subspan(job.past_origins[places_[i].origin]);
      places_[i].error_sums = ScoreSums(actual, fit.forecast, job.data.scale);
    });
    for (std::size_t i = 0; i < places_.size(); ++i) add(jobs_[requests_[i].series], places_[i]);
    requests_.clear();
    places_.clear();
  }

  void add(const Job& job, const TunedFit& place) {
    Tuning& result = results_[job.series];
    const std::size_t windows = result.scores.size();
    if (place.origin == 0 && place.window == 0) {
      choose_.assign(windows, {});
      check_.assign(windows, {});
    }
    (place.origin < (origins_per_held_out - 1) * job.past_origins.size() / origins_per_held_out
         ? choose_
         : check_)[place.window] += place.error_sums;
    if (place.origin + 1 < job.past_origins.size() || place.window + 1 < windows) return;
    std::size_t best = 0;
    for (std::size_t w = 0; w < windows; ++w) {
      result.scores[w].mae_choose = choose_[w].mae(job.data.scale);
      result.scores[w].mae_check = check_[w].mae(job.data.scale);
      if (choose_[w].absolute < choose_[best].absolute) best = w;
    }
    result.chosen = result.scores[best].window;
  }

  std::span<const Job> jobs_;
  const Options& options_;
  std::vector<Tuning>& results_;
  Fitter fitter_;
  std::vector<Request> requests_;
  std::vector<TunedFit> places_;
  std::vector<ScoreSums> choose_;  ///< By window, for the job being added up.
  std::vector<ScoreSums> check_;
};

std::vector<Tuning> tune_all(std::span<const Series> series, Options options,
                             TuneOptions backtest_options) {
  std::vector<int>& windows = backtest_options.windows;
  std::sort(windows.begin(), windows.end());
  windows.erase(std::unique(windows.begin(), windows.end()), windows.end());
  for (const int window : windows) require_within("a window", window, 2, limits::window);
  require_within("the number of windows", static_cast<int>(windows.size()), 0, most_windows);
  options.model = Model::classic;
  options.summary.reset();
  options.window = windows.empty() ? 0 : windows.front();

  std::vector<Tuning> results(series.size());
  const Workers workers(true);
  const auto plan = [&](Job& job) {
    plan_tuning(job, options, backtest_options.origins, windows, results[job.series]);
  };
  const auto run = [&](std::span<Job> jobs, const Progress& progress) {
    Tuner(jobs, options, workers, results).run(progress);
    for (Job& job : jobs) job.hand_over(results[job.series]);
  };
  run_in_groups(Inputs(series), options, workers, {plan, fail_into(results), run});
  return results;
}

}  // namespace
}  // namespace emmsp::forecasting

std::vector<emmsp::Tuning> emmsp::tune(std::span<const Series> series, const Options& options,
                                       const TuneOptions& tune_options) {
  validate(options);
  forecasting::validate_origins(tune_options.origins);
  return forecasting::tune_all(series, options, tune_options);
}
