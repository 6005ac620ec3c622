#include "forecast/combine/round.hpp"

#include <algorithm>
#include <utility>

#include "core/distribution.hpp"
#include "forecast/prepare/rhythm.hpp"

namespace emmsp::forecasting {
namespace {

constexpr int fewest_values_in_trial = 4;

/// Very long horizons get fewer, which bounds the board's memory.
int trials_wanted(int horizon) { return std::min(20, 25'000 / horizon); }

}  // namespace

int trial_spacing(const Job& job, int n) {
  // On fine data, trials start at the same time of day as the forecast.
  const Rhythm rhythm = rhythm_of(job, n);
  const int unit = rhythm.is_fine() ? rhythm.period : 1;
  return (std::max(job.recipe.horizon() / 4, 1) + unit - 1) / unit * unit;
}

Round::Round(Fitter& fitter, Lineup lineup, std::vector<double> deviates,
             const std::optional<Summary>& summary)
    : fitter_(fitter), lineup_(std::move(lineup)), targets_(lineup_.members.size()) {
  for (const Member* member : lineup_.members) plan_.members.push_back(member->standing);
  plan_.deviates = std::move(deviates);
  if (summary) plan_.statistic = summary->statistic;
}

bool Round::shares_trials(const Combination& next) const {
  if (plan_.combinations.empty()) return false;
  const Combination& last = plan_.combinations.back();
  return next.series == last.series && next.spacing == last.spacing && next.origin > last.origin &&
         (next.origin - last.origin) % next.spacing == 0;
}

bool Round::is_full_for(const Combination& next) const {
  if (slot_doubles_ + step_doubles_ < fitter_.board().capacity()) return false;
  // A new round makes the trials again, so that must not be most of its work.
  const std::ptrdiff_t shared_rows = std::ssize(row_origins_) - first_shared_row_;
  return !shares_trials(next) || shared_rows > 2 * trials_wanted(next.horizon);
}

std::size_t Round::outputs_of(const Combination& combination) const {
  const int step = std::max(combination.summary_step, 1);
  return (combination.horizon + step - 1) / step * (1 + plan_.deviates.size());
}

void Round::list_changes(Combination& combination) {
  const Prepared& data = fitter_.job(combination.series).data;
  if (data.effects.empty()) return;
  combination.first_change = std::ssize(plan_.changes);
  for (int step = 0; step < combination.horizon; ++step) {
    plan_.changes.push_back(data.effects.at(data.offset + combination.origin + step));
    plan_.changes.back().offset *= data.scale;
  }
}

int Round::row_at(const Combination& combination, int origin) {
  const auto found =
      std::lower_bound(row_origins_.begin() + first_shared_row_, row_origins_.end(), origin);
  if (found != row_origins_.end()) return static_cast<int>(found - row_origins_.begin());
  const Job& job = fitter_.job(combination.series);
  const std::int64_t doubles_before = slot_doubles_;
  bool needs_stand_in = false;
  for (std::size_t m = 0; m < lineup_.members.size(); ++m) {
    if (m == lineup_.first_stand_in) needs_stand_in = slot_doubles_ == doubles_before;
    const bool plays = (m < lineup_.first_stand_in || needs_stand_in) &&
                       lineup_.members[m]->can_forecast(job, origin);
    plan_.places.push_back(plays ? slot_doubles_ : -1);
    if (!plays) continue;
    targets_[m].push_back({combination.series, origin, combination.horizon, slot_doubles_});
    slot_doubles_ += Slot::size(combination.horizon);
  }
  row_origins_.push_back(origin);
  return static_cast<int>(row_origins_.size()) - 1;
}

bool Round::add(Combination combination) {
  if (!shares_trials(combination)) first_shared_row_ = static_cast<int>(row_origins_.size());
  // Like a real forecast, a trial starts after a real value. It needs a third of the history.
  const Prepared& data = fitter_.job(combination.series).data;
  const int earliest = std::max((combination.origin + 2) / 3, fewest_values_in_trial);
  combination.first_trial = static_cast<int>(plan_.trials.size());
  for (int origin = combination.origin - combination.spacing;
       origin >= earliest && combination.trials < trials_wanted(combination.horizon);
       origin -= combination.spacing) {
    if (data.is_filled(origin - 1)) continue;
    plan_.trials.push_back({0, origin});
    ++combination.trials;
  }
  for (int i = combination.trials - 1; i >= 0; --i) {
    TrialRow& trial = plan_.trials[combination.first_trial + i];
    trial.row = row_at(combination, trial.origin);
  }
  combination.row = row_at(combination, combination.origin);
  list_changes(combination);
  combination.first_output = step_doubles_;
  step_doubles_ +=
      combination.horizon * (1 + (plan_.statistic ? knot_count : std::ssize(plan_.deviates)));
  combination.first_summary = std::ssize(output_);
  output_.resize(output_.size() + outputs_of(combination));
  plan_.combinations.push_back(combination);

  const auto places =
      std::span(plan_.places).last(lineup_.members.size()).first(lineup_.first_stand_in);
  return std::all_of(places.begin(), places.end(), [](std::int64_t place) { return place < 0; });
}

void Round::run() {
  fitter_.board().clear(slot_doubles_);
  for (std::size_t m = 0; m < targets_.size(); ++m) {
    if (!targets_[m].empty()) lineup_.members[m]->forecast(fitter_, targets_[m]);
  }
  verdicts_.resize(plan_.combinations.size());
  fitter_.board().combine(plan_, output_, verdicts_);
}

std::span<const double> Round::output(std::size_t i) const {
  const Combination& combination = plan_.combinations[i];
  return std::span(output_).subspan(combination.first_summary, outputs_of(combination));
}

void Round::clear() {
  plan_.places.clear();
  plan_.trials.clear();
  plan_.combinations.clear();
  for (auto& targets : targets_) targets.clear();
  row_origins_.clear();
  output_.clear();
  plan_.changes.clear();
  slot_doubles_ = step_doubles_ = 0;
}

}  // namespace emmsp::forecasting
