#include "commands/plan/plan_forecast.hpp"

#include <algorithm>

#include "commands/horizon.hpp"
#include "commands/plan/scenarios.hpp"
#include "core/pipeline.hpp"
#include "device/plain_threads.hpp"

namespace emmsp::commands {

using plan::Statistic;

namespace {

/// Puts the library's summary in place of the latest case's coming rows, whose actual values stay.
void take_coming_rows(plan::Estimates summary, plan::RowEstimates& row_set) {
  plan::Estimates& rows = row_set.cases.back();
  std::size_t r = std::ranges::count(row_set.runs, true, &plan::Run::is_past);
  for (auto row = summary.begin(); row != summary.end() && r < rows.size(); ++row, ++r) {
    row->actual = rows[r].actual;
    rows[r] = std::move(*row);
  }
}

void add_note(const Message& note, Note::Kind kind, const Dataset& dataset, Outcome& outcome) {
  outcome.notes.push_back({kind, note.text(dataset.wording()), note.topic()});
}

}  // namespace

/// The library's forecasts of a slice in one scenario. Either may be left out.
struct PlanForecast::Case {
  ScenarioSeries series;
  PanelForecast steps{};
  PanelForecast summary{};
  std::optional<LibraryColumns> step_columns{};
  std::optional<LibraryColumns> summary_columns{};

  Case(const Slice& slice, const Settings& settings, std::size_t number)
      : series(slice, settings, number) {}

  [[nodiscard]] const PanelForecast& either() const { return summary_columns ? summary : steps; }
};

struct PlanForecast::SeriesResult {
  Outcome outcome;
  std::vector<plan::RowEstimates> row_sets;  ///< For each view. Empty if the series has no rows.
  std::vector<double> contribution;
};

PlanForecast::PlanForecast(const Settings& settings, PlanForPage* page)
    : settings_(settings),
      page_(page),
      survey_(page != nullptr ? page->survey.get() : settings.survey.get()),
      writer_(settings),
      cases_(1 + settings.plan.scenarios.size()),
      whole_statistic_(settings.plan.statistic.value_or(
          settings.plan.totals || !settings.plan.multiply.empty() || writer_.has_timed_budget()
              ? Statistic::sum
              : Statistic::mean)) {
  if (survey_ != nullptr && !survey_->times) survey_ = nullptr;
  if (survey_ == nullptr) return;
  const SharedTimes& times = *survey_->times;
  shared_views_ = views_of(times.source, times.steps, times.periods);
  for (const View& view : shared_views_) {
    layouts_.emplace_back(times.axis(), view.runs, view.statistic, cases_,
                          part_names(settings).size());
    offsets_.push_back(offsets_.back() + layouts_.back().size());
  }
}

std::vector<PlanForecast::View> PlanForecast::views_of(const grid::TimedSeries& source, int steps,
                                                       std::span<const int> periods) const {
  const plan::StepAxis axis(source.timeline, std::ssize(source.values));
  std::vector<View> views{
      {plan::lay_out(axis, steps, row_rule(settings_, source)), settings_.plan.statistic}};
  if (page_ != nullptr) add_page_views(axis, steps, periods, views);
  return views;
}

bool PlanForecast::is_in_totals(const Slice& slice, std::size_t i) const {
  return survey_ != nullptr &&
         (settings_.plan.totals || !survey_->hierarchy.totals_of(slice.first + i).empty());
}

bool PlanForecast::is_on_shared_steps(const Slice& slice, std::size_t i) const {
  const grid::TimedSeries& source = slice.source(i);
  if (!settings_.plan.totals || survey_ == nullptr || slice.series[i].values.empty()) return true;
  const plan::StepAxis shared = survey_->times->axis();
  return plan::have_same_steps(shared.timeline(), source.timeline) &&
         plan::steps_behind(shared, {source.timeline, std::ssize(source.values)}) == 0;
}

std::deque<PlanForecast::Case> PlanForecast::forecast_cases(const Slice& slice) const {
  const bool has_summary = library_summarizes(settings_);
  bool has_steps = !has_summary || page_ != nullptr ||
                   (survey_ != nullptr && plan::is_extreme(settings_.plan.statistic));
  for (std::size_t i = 0; i < slice.series.size(); ++i)
    has_steps = has_steps || !is_on_shared_steps(slice, i);
  const auto calls = static_cast<double>(cases_ * (has_summary && has_steps ? 2 : 1));
  double done = 0;
  const auto ask = [&](const Case& one, bool of_summary) {
    Options options = plan_options(slice.options, settings_, of_summary);
    // The rows may sum the steps up, and a page always does.
    options.correlations = !of_summary && (settings_.plan.statistic || page_ != nullptr);
    options.progress = [&](double share) { slice.options.progress((done + share) / calls); };
    PanelForecast forecasts = forecast_slice(one.series.series(), options);
    ++done;
    return forecasts;
  };
  std::deque<Case> cases;
  // A change that does not suit its factor is refused before any work is done.
  for (std::size_t number = 0; number < cases_; ++number)
    cases.emplace_back(slice, settings_, number);
  for (Case& one : cases) {
    if (has_steps) one.step_columns.emplace(one.steps = ask(one, false), settings_, false);
    if (has_summary) one.summary_columns.emplace(one.summary = ask(one, true), settings_, true);
  }
  return cases;
}

void PlanForecast::work_out(const Slice& slice, std::size_t i, const std::deque<Case>& cases,
                            SeriesResult& result) const {
  const auto [dataset, index] = slice.places[i];
  const grid::TimedSeries& source = slice.source(i);
  const bool has_ended = dataset->role(index) == Dataset::Role::ended;
  const bool is_member = is_in_totals(slice, i);
  const PanelForecast& base = cases.front().either();
  const int steps = result.outcome.horizon = has_ended ? 1 : base.horizons[i];
  std::vector<int>& periods = result.outcome.periods;
  std::ranges::copy_if(base.periods[i], std::back_inserter(periods), [](int p) { return p != 0; });
  const auto multiplier = [&, owner = dataset](const Case& one) {
    return multiplier_of(one.series.series()[i], source, owner->file(), settings_);
  };
  SeriesSteps series(settings_, source, source.values.size(), slice.series[i].factors,
                     multiplier(cases.front()), periods, is_member ? survey_->times->steps : steps);
  const auto own_runs = [&](std::span<const plan::Run> shared) {
    return plan::on_own_clock(shared, survey_->times->axis(), series.axis());
  };
  const std::vector<View> own_views =
      is_member ? std::vector<View>() : views_of(source, steps, periods);
  const std::vector<View>& views = is_member ? shared_views_ : own_views;
  for (const View& view : views)
    result.row_sets.push_back({is_member ? own_runs(view.runs) : view.runs});
  if (is_member) result.contribution.resize(offsets_.back());
  const auto share_of = [&](std::size_t v) {
    return std::span(result.contribution).subspan(offsets_[v]);
  };
  const bool takes_summary =
      cases.front().summary_columns && !has_ended && is_on_shared_steps(slice, i);
  if (!takes_summary && views[of_rows].runs.back().is_cut_short) {
    add_note(
        "the horizon ends before the last row's period does, so that row covers only a part of it",
        Note::Kind::summary, *dataset, result.outcome);
  }
  const std::vector<double> actual =
      actuals_ ? actuals_->after(source, steps) : std::vector<double>();

  for (std::size_t number = 0; number < cases_; ++number) {
    const Case& one = cases[number];
    if (has_ended) {
      series.end();
    } else if (one.step_columns) {
      plan::Estimates coming = one.step_columns->estimates(one.steps.offsets[i],
                                                           one.steps.offsets[i + 1], source.values);
      for (std::size_t step = 0; step < std::min(actual.size(), coming.size()); ++step)
        coming[step].actual = actual[step];
      const auto& correlations = one.steps.correlations;
      series.set_steps(std::move(coming), correlations.empty() ? std::nullopt : correlations[i],
                       multiplier(one));
    }
    for (std::size_t v = 0; v < views.size(); ++v) {
      plan::RowEstimates& row_set = result.row_sets[v];
      row_set.cases.push_back(series.estimates(row_set.runs, views[v].statistic));
    }
    if (takes_summary) {
      take_coming_rows(
          one.summary_columns->estimates(one.summary.offsets[i], one.summary.offsets[i + 1],
                                         source.values, one.summary.strides[i]),
          result.row_sets[of_rows]);
    }
    finish_case(number, result.row_sets);
    for (std::size_t v = 0; v < views.size() && is_member; ++v) {
      const plan::ContributionLayout& layout = layouts_[v];
      if (layout.cells_are_runs()) {
        layout.put_case(number, result.row_sets[v].cases[number], share_of(v));
      } else {
        layout.put_case(number, series.estimates(own_runs(layout.cells()), {}), share_of(v));
      }
      if (number == 0) layout.put_residuals(series.residuals(), series.axis(), share_of(v));
    }
  }
  for (std::size_t v = 0; v < std::min<std::size_t>(views.size(), of_earlier); ++v)
    writer_.add_thresholds(dataset->key(index), views[v].statistic, result.row_sets[v]);
}

void PlanForecast::finish_case(std::size_t number,
                               std::vector<plan::RowEstimates>& row_sets) const {
  for (plan::RowEstimates& row_set : row_sets) choose_points(row_set.cases[number], settings_);
  if (page_ != nullptr) make_whole_of_rows(number, row_sets);
}

std::vector<plan::RowEstimates> PlanForecast::total_of(const plan::Hierarchy::Total& total,
                                                       std::span<const double> sum) const {
  std::vector<plan::RowEstimates> row_sets;
  if (sum.empty()) return row_sets;
  for (std::size_t v = 0; v < layouts_.size(); ++v) {
    row_sets.push_back(
        layouts_[v].total_of(sum.subspan(offsets_[v]), !survey_->factor_names.empty()));
    if (v < of_earlier && settings_.plan.totals)
      writer_.add_thresholds(total.key, shared_views_[v].statistic, row_sets[v]);
  }
  for (std::size_t number = 0; number < cases_ && settings_.plan.totals; ++number)
    finish_case(number, row_sets);
  return row_sets;
}

void PlanForecast::write_totals(const plan::TotalSums& sums, std::size_t series,
                                RowSink& rows) const {
  if (survey_ == nullptr || !settings_.plan.totals) return;
  const auto& totals = survey_->hierarchy.totals();
  rows.write(totals.size(), cases_ * shared_views_[of_rows].runs.size(),
             [&](std::size_t begin, std::size_t end, RowBuilder& row) {
               for (std::size_t t = begin; t < end; ++t) {
                 const std::vector<plan::RowEstimates> row_sets = total_of(totals[t], sums.of(t));
                 if (row_sets.empty()) continue;
                 writer_.write({static_cast<std::int64_t>(series + t), totals[t].id, totals[t].key},
                               survey_->times->axis(), row_sets[of_rows], row);
               }
             });
}

std::vector<PlanForecast::SeriesResult> PlanForecast::results_of(
    const Slice& slice, const std::deque<Case>& cases) const {
  std::vector<SeriesResult> results(slice.series.size());
  for (std::size_t number = 0; number < cases_; ++number) {
    std::vector<Outcome> outcomes = outcomes_of(cases[number].either());
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (slice.series[i].values.empty()) continue;
      if (number == 0) results[i].outcome = std::move(outcomes[i]);
      if (number > 0)
        add_outcome(settings_.plan.scenarios[number - 1].name, outcomes[i], results[i].outcome);
    }
  }
  const auto work = [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto [dataset, index] = slice.places[i];
      if (dataset->role(index) == Dataset::Role::input_total) continue;
      if (dataset->error(index, results[i].outcome).empty()) {
        work_out(slice, i, cases, results[i]);
      } else if (settings_.plan.totals) {
        add_note("it has no forecast, so the totals leave it out", Note::Kind::fallback, *dataset,
                 results[i].outcome);
      }
    }
  };
  for_blocks(device::plain_threads(), results.size(), bytes_each(), work);
  return results;
}

std::size_t PlanForecast::bytes_each() const {
  constexpr std::size_t bytes_of_step = 500, views_of_page = 6;
  const std::size_t steps = std::max(settings_.options.horizon, 12);
  return cases_ * steps * bytes_of_step * (page_ != nullptr ? views_of_page : 1) +
         offsets_.back() * sizeof(double);
}

void PlanForecast::write_series(const Slice& slice, std::span<const SeriesResult> results,
                                RowSink& rows) const {
  const auto write = [&](std::size_t begin, std::size_t end, RowBuilder& row) {
    for (std::size_t i = begin; i < end; ++i) {
      if (results[i].row_sets.empty()) continue;
      const grid::TimedSeries& source = slice.source(i);
      writer_.write(slice.label(i), {source.timeline, std::ssize(source.values)},
                    results[i].row_sets[of_rows], row);
    }
  };
  rows.write(results.size(), cases_ * std::max(settings_.options.horizon, 1), write);
}

void PlanForecast::run(const Runner& runner, RowSink* rows) {
  if (page_ != nullptr) {
    actuals_.emplace(runner.dataset());
    page_->statistic = whole_statistic_;
    page_->case_names = case_names(settings_);
  }
  std::optional<plan::TotalSums> sums;
  if (survey_ != nullptr && runner.source.is_whole) sums.emplace(new_sums());
  runner.for_slices(bytes_each(), [&](const Slice& slice) {
    const std::deque<Case> cases = forecast_cases(slice);
    std::vector<SeriesResult> results = results_of(slice, cases);
    std::vector<std::vector<double>> for_merge;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (rows != nullptr) runner.sink.on_outcome(slice, i, results[i].outcome);
      if (sums) sums->add(slice.first + i, results[i].contribution);
      if (!sums && settings_.plan.totals) for_merge.push_back(std::move(results[i].contribution));
    }
    runner.sink.on_contributions(for_merge);
    if (rows != nullptr && !settings_.has_plan())
      runner.sink.on_forecasts(slice, cases.front().either());
    if (rows != nullptr) write_series(slice, results, *rows);
    for (std::size_t i = 0; i < results.size() && page_ != nullptr; ++i) {
      page_->outcomes.push_back(std::move(results[i].outcome));
      page_->series.push_back(node_of(slice.source(i).id, std::move(results[i].row_sets),
                                      runner.dataset().size() == 1));
    }
  });
  if (sums && rows != nullptr) write_totals(*sums, runner.dataset().size(), *rows);
  if (sums && page_ != nullptr) keep_totals(*sums);
}

}  // namespace emmsp::commands
