#include "forecast/combine/batch.hpp"

#include <algorithm>
#include <utility>

#include "core/distribution.hpp"
#include "core/large_pages.hpp"

namespace emmsp::forecasting {
namespace {

constexpr std::size_t rows_in_block = 64;
constexpr std::size_t combinations_in_block = 16;

}  // namespace

CombinationBatch::CombinationBatch(Fitter& fitter, MemberList list, std::vector<double> deviates,
                                   const Options& options)
    : fitter_(fitter),
      list_(std::move(list)),
      plan_(fitter.kept<Lists>().plan),
      limits_(fitter.ensemble_engine().limits()),
      rows_(fitter.kept<Lists>().rows),
      row_order_(fitter.kept<Lists>().row_order),
      targets_(fitter.kept<Lists>().targets),
      output_(fitter.kept<Lists>().output) {
  plan_.members.clear();
  for (const Member* member : list_.members) plan_.members.push_back(member->prior);
  plan_.deviates = std::move(deviates);
  plan_.statistic = options.summary ? std::optional(options.summary->statistic) : std::nullopt;
  plan_.gives_ordinary = options.parts;
}

bool CombinationBatch::shares_trials(const Combination& next) const {
  if (plan_.combinations.empty()) return false;
  const Combination& last = plan_.combinations.back();
  return next.series == last.series && next.horizon == last.horizon &&
         next.spacing == last.spacing && next.origin > last.origin &&
         (next.origin - last.origin) % next.spacing == 0;
}

bool CombinationBatch::is_full_for(const PlannedCombination& next) const {
  const std::size_t bytes = sizeof(double) * (slot_doubles_ + step_doubles_);
  // A series' origins share the search's tables. Series of the same periods share the bank's, of
  // which it keeps only two, so a mix of periods is better served by a large batch.
  if (bytes < limits_.most_bytes) {
    return limits_.fills_caches(bytes, series_count_) && !mixes_periods_ &&
           next.combination.series != plan_.combinations.back().series;
  }
  // A new batch makes the trials again, so that must not be most of its work.
  return !shares_trials(next.combination) ||
         std::ssize(rows_) - first_shared_row_ > 2 * next.trials.wanted;
}

std::size_t CombinationBatch::outputs_of(const Combination& combination) const {
  if (are_near_) return Slot::size(combination.steps);
  const int step = std::max(combination.summary_step, 1);
  return (combination.steps + step - 1) / step * (1 + plan_.deviates.size());
}

void CombinationBatch::list_changes() {
  resize_large(plan_.changes, change_count_);
  const auto list = [&](std::size_t i) {
    const Combination& combination = plan_.combinations[i];
    const Prepared& data = fitter_.job(combination.series).data;
    for (int step = 0; combination.first_change >= 0 && step < combination.steps; ++step) {
      StepChange& change = plan_.changes[combination.first_change + step];
      change =
          data.effects.at(data.offset + combination.origin + step, step + 1 == combination.steps);
      change.offset *= data.sign * data.scale;
      change.doubt *= data.scale;
    }
  };
  if (change_count_ > 0)
    fitter_.workers().for_each("emmsp::forecast::list_changes", plan_.combinations.size(), list,
                               combinations_in_block);
}

int CombinationBatch::row_at(const Combination& combination, int origin) {
  const auto is_earlier = [&](int row) { return rows_[row].origin < origin; };
  // Most rows come in order, and need no search.
  const bool is_latest = std::ssize(rows_) == first_shared_row_ || is_earlier(row_order_.back());
  const auto place = is_latest ? row_order_.end()
                               : std::partition_point(row_order_.begin() + first_shared_row_,
                                                      row_order_.end(), is_earlier);
  if (place != row_order_.end() && rows_[*place].origin == origin) return *place;
  row_order_.insert(place, static_cast<int>(rows_.size()));
  rows_.push_back({combination.series, origin, combination.horizon});
  slot_doubles_ += std::ssize(list_.members) * Slot::size(combination.horizon);
  return static_cast<int>(rows_.size()) - 1;
}

void CombinationBatch::add(const PlannedCombination& planned, std::span<const double> near_steps) {
  Combination combination = planned.combination;
  if (!shares_trials(combination)) first_shared_row_ = static_cast<int>(rows_.size());
  const Combination* last = plan_.combinations.empty() ? nullptr : &plan_.combinations.back();
  if (last == nullptr || last->series != combination.series) ++series_count_;
  if (last != nullptr && !std::ranges::equal(last->periods, combination.periods))
    mixes_periods_ = true;
  combination.first_trial = static_cast<int>(plan_.trials.size());
  combination.trials = planned.trials.count;
  const std::span<TrialRow> trials = grow(plan_.trials, combination.trials);
  for (int i = combination.trials - 1; i >= 0; --i)
    trials[i] = {row_at(combination, planned.trials.origins[i]), planned.trials.origins[i]};
  combination.row = row_at(combination, combination.origin);
  if (!are_near_ && planned.has_effects)
    combination.first_change = std::exchange(change_count_, change_count_ + combination.steps);
  combination.first_near = std::ssize(plan_.near_steps);
  plan_.near_steps.insert(plan_.near_steps.end(), near_steps.begin(), near_steps.end());
  combination.first_step =
      std::exchange(step_doubles_, step_doubles_ + Slot::size(combination.steps));
  combination.first_output = std::exchange(output_count_, output_count_ + outputs_of(combination));
  plan_.combinations.push_back(combination);
}

void CombinationBatch::choose_members(std::size_t row, Counts& counts) {
  const Target& target = rows_[row];
  const Job& job = fitter_.job(target.series);
  const std::size_t members = list_.members.size();
  bool needs_stand_in = true;
  for (std::size_t m = 0; m < members; ++m) {
    const bool is_stand_in = m >= list_.first_stand_in;
    const bool takes_part =
        (!is_stand_in || needs_stand_in) && list_.members[m]->can_forecast(job, target);
    if (takes_part && !is_stand_in) needs_stand_in = false;
    plan_.places[row * members + m] = takes_part ? 0 : -1;
    counts.targets[m] += takes_part ? 1 : 0;
    counts.doubles[m] += takes_part ? Slot::size(target.horizon) : 0;
  }
}

std::vector<std::span<const Target>> CombinationBatch::list_targets() {
  const std::size_t members = list_.members.size();
  resize_large(plan_.places, rows_.size() * members);
  resize_large(targets_, std::max(targets_.size(), plan_.places.size()));
  // Each block of rows counts its targets, learns how many come before, and then lists them.
  std::vector<Counts> before((rows_.size() + rows_in_block - 1) / rows_in_block);
  const auto for_each_block = [&](const char* label, const auto& visit) {
    fitter_.workers().for_each(label, before.size(), [&](std::size_t block) {
      Counts counts = before[block];
      const std::size_t end = std::min((block + 1) * rows_in_block, rows_.size());
      for (std::size_t i = block * rows_in_block; i < end; ++i) visit(row_order_[i], counts);
      before[block] = counts;
    });
  };
  for_each_block("emmsp::forecast::choose_members",
                 [&](std::size_t row, Counts& counts) { choose_members(row, counts); });
  std::vector<std::span<const Target>> by_member;
  for (std::size_t m = 0, listed = 0; m < members; ++m) {
    const std::size_t first = listed;
    for (Counts& counts : before) listed += std::exchange(counts.targets[m], listed);
    by_member.push_back(std::span(targets_).subspan(first, listed - first));
  }
  slot_doubles_ = 0;
  // A member's slots lie together, so that it writes them as one stream.
  for (std::size_t m = 0; m < members; ++m) {
    for (Counts& counts : before) slot_doubles_ += std::exchange(counts.doubles[m], slot_doubles_);
  }
  for_each_block("emmsp::forecast::list_targets", [&](std::size_t row, Counts& next) {
    Target target = rows_[row];
    for (std::size_t m = 0; m < members; ++m) {
      if (plan_.places[row * members + m] < 0) continue;
      plan_.places[row * members + m] = target.place = next.doubles[m];
      next.doubles[m] += Slot::size(target.horizon);
      targets_[next.targets[m]++] = target;
    }
  });
  return by_member;
}

void CombinationBatch::run(const Progress& progress) {
  const auto targets = list_targets();
  list_changes();
  fitter_.ensemble_engine().clear(slot_doubles_);
  for (std::size_t m = 0; m < targets.size(); ++m) {
    if (targets[m].empty()) continue;
    progress.report(m, targets.size() + 1);
    list_.members[m]->forecast(fitter_, targets[m]);
  }
  resize_large(output_, output_count_);
  diagnostics_.resize(plan_.combinations.size());
  if (are_near_) return fitter_.ensemble_engine().combine_near_steps(plan_, output_, diagnostics_);
  fitter_.ensemble_engine().combine(plan_, output_, diagnostics_);
}

bool CombinationBatch::has_only_stand_ins(std::size_t i) const {
  const auto places =
      std::span(plan_.places)
          .subspan(plan_.combinations[i].row * list_.members.size(), list_.first_stand_in);
  return std::all_of(places.begin(), places.end(), [](std::int64_t place) { return place < 0; });
}

std::span<const double> CombinationBatch::output(std::size_t i) const {
  const Combination& combination = plan_.combinations[i];
  return std::span(output_).subspan(combination.first_output, outputs_of(combination));
}

std::span<const StepChange> CombinationBatch::changes(std::size_t i) const {
  const Combination& combination = plan_.combinations[i];
  if (combination.first_change < 0) return {};
  return std::span(plan_.changes).subspan(combination.first_change, combination.steps);
}

void CombinationBatch::clear(bool are_near) {
  are_near_ = are_near;
  plan_.near_steps.clear();
  row_order_.clear();
  plan_.trials.clear();
  plan_.combinations.clear();
  rows_.clear();
  slot_doubles_ = step_doubles_ = change_count_ = output_count_ = 0;
  series_count_ = 0;
  mixes_periods_ = false;
}

}  // namespace emmsp::forecasting
