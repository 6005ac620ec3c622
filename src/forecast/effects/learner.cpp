#include "forecast/effects/learner.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>

#include "forecast/dates/stretches.hpp"
#include "forecast/effects/causes.hpp"
#include "forecast/effects/trace.hpp"
#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {
namespace {

/// One request on its way through the step.
struct RequestState {
  std::shared_ptr<const PoolFit> pool;
  std::unique_ptr<Design> own_design;
  std::optional<RegressionTask> task;
  bool keeps_holidays = false;
};

void plan_regression(const EffectRequest& request, const Calendar& calendar,
                     RequestState& learning) {
  const Input& input = *request.input;
  PositionRange history = history_before(input, request.cut.training_end);
  history.begin = std::max(history.begin, request.cut.begin);
  if (history.begin >= history.end || is_meter(input, history)) return;
  const Training training(input, history, request.period, calendar);
  RegressionTask task{
      nullptr, training, {request.cut.begin, request.end}, std::numeric_limits<int>::max()};
  if (learning.pool) {
    task.design = &learning.pool->design();
    task.priors = learning.pool->prior().wide_priors();
    task.pool_zeros = &learning.pool->zeros();
  } else {
    // Working days alone are worth a regression only where the year can be told from them.
    const bool has_causes = input.factor_count() > 0 || training.scale.uses_holidays(calendar);
    if (!has_causes &&
        !(training.scale.months == 1 && calendar.learns_dates && training.has_seen_year()))
      return;
    learning.own_design = std::make_unique<Design>(std::span(&training, 1), calendar);
    task.design = learning.own_design.get();
  }
  learning.task = task;
}

SeriesEffects find_effects(SeriesRegression& series, const PoolFit* pool) {
  const Design& design = series.basis.design;
  if (pool == nullptr) return effects_alone(design, series.evidence);
  const int member = pool->place_of(*series.basis.training.input);
  SeriesEffects found = pool->prior().effects_of(series.evidence, member);
  if (design.factors.empty() && !pool->lends_year_to(member)) found.cycle.setZero();
  return found;
}

void add_dates(const EffectRequest& request, bool keeps_holidays, bool wants_causes) {
  Effects& effects = *request.result;
  std::span<const double> values = request.input->values.first(request.cut.training_end);
  std::vector<double> ordinary(effects.regressed.empty() ? 0 : values.size());
  for (int t = 0; t < std::ssize(ordinary); ++t)
    ordinary[t] = effects.without_regressed(t, values[t]);
  if (!ordinary.empty()) values = ordinary;
  effects.dates = find_date_effects(*request.input, values, {request.cut.begin, request.end},
                                    keeps_holidays, wants_causes ? &effects.causes : nullptr);
}

}  // namespace

EffectPlanner::EffectPlanner(const Input& input, const Calendar& calendar, int begin, int period,
                             bool is_past)
    : input_(input),
      calendar_(calendar),
      stratum_(input.pool != nullptr ? input.pool->stratum_of(input, calendar.has_holidays)
                                     : nullptr),
      schedule_(input, calendar, begin, period),
      begin_(begin),
      is_past_(is_past) {}

bool EffectPlanner::has_work() const {
  return stratum_ != nullptr || schedule_.uses_dates() || schedule_.regresses_alone();
}

EffectCut EffectPlanner::cut_at(int origin) const {
  if (!has_work()) return {begin_};
  return {
      begin_, schedule_.training_end(origin),
      stratum_ != nullptr ? input_.pool->cut_at(*stratum_, input_, origin, is_past_) : PoolCut{}};
}

void EffectPlanner::require_holidays(int first_origin, int end) const {
  const TimeScale scale(input_);
  if (!schedule_.uses_holidays() || scale.week == 0) return;
  const double first = first_origin - years_for_holidays * days_in_year * scale.day;
  for (const int position : {static_cast<int>(std::max<double>(begin_, first)), end - 1})
    calendar_.holidays.require_covers(DayRange(scale, input_.time_at(position)).first);
}

EffectLearner::EffectLearner(const Calendar& calendar, EffectDetails details,
                             const Workers& workers)
    : details_(details), regressions_(std::make_unique<Regressions>(calendar, workers)) {}

EffectLearner::~EffectLearner() = default;

void EffectLearner::learn(std::span<const EffectRequest> requests) {
  const Calendar& calendar = regressions_->calendar();
  const Workers& workers = regressions_->workers();
  std::vector<RequestState> all(requests.size());
  std::map<std::pair<const Stratum*, std::int64_t>, std::shared_ptr<const PoolFit>> fits;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const PoolCut& cut = requests[i].cut.pool;
    const auto [fit, is_new] = fits.try_emplace({cut.stratum, cut.time});
    if (is_new) fit->second = cut.fit(*regressions_);
    all[i].pool = fit->second;
    requests[i].result->training_end = requests[i].cut.training_end;
  }
  workers.for_each("emmsp::forecast::plan_regressions", requests.size(),
                   [&](std::size_t i) { plan_regression(requests[i], calendar, all[i]); });

  std::vector<RegressionTask> tasks;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (const std::optional<RegressionTask>& task = all[i].task) {
      tasks.push_back(*task);
      owners.push_back(i);
    }
  }
  regressions_->run(tasks, [&](std::size_t task, SeriesRegression& series) {
    const EffectRequest& request = requests[owners[task]];
    RequestState& learning = all[owners[task]];
    SeriesEffects found = find_effects(series, learning.pool.get());
    trace_effects(series, found, request.first_origin, details_.parts, *request.result);
    learning.keeps_holidays = keeps_holidays(series, found);
    if (details_.causes) request.result->causes = list_causes(series, found, learning.pool.get());
  });

  if (!calendar.learns_dates) return;
  workers.for_each("emmsp::forecast::learn_dates", requests.size(), [&](std::size_t i) {
    if (points_in_week(*requests[i].input) != 0)
      add_dates(requests[i], all[i].keeps_holidays, details_.causes);
  });
}

}  // namespace emmsp::forecasting
