#include "commands/plan/plan_backtest.hpp"

#include <algorithm>

#include "commands/horizon.hpp"
#include "commands/plan/series_steps.hpp"
#include "commands/scores.hpp"
#include "commands/vintage.hpp"
#include "emmsp/emmsp.hpp"
#include "plan/scorer.hpp"

namespace emmsp::commands {
namespace {

/// The steps of a usual row, for the divisor of MASE.
int points_in_row(const plan::RowRule& rule, const calendar::Timeline& timeline, int horizon) {
  if (!rule.periods) return rule.points == 0 ? horizon - rule.gap : std::min(rule.points, horizon);
  const double years = static_cast<double>(calendar::usual_length(rule.periods->frequency)) /
                       static_cast<double>(12 * calendar::mean_month);
  return std::max(static_cast<int>(std::lround(years * plan::steps_in_year(timeline))), 1);
}

void require_steps_after(int gap, int horizon) {
  if (gap < horizon) return;
  throw MessageError(Error::Kind::usage,
                     Message("{--gap} leaves none of the horizon's {} steps; give a longer "
                             "{--horizon}, which includes the gap",
                             horizon));
}

/// The library's origins, as it would lay them out for the series that ends last.
std::vector<std::int64_t> shared_origins(const SharedTimes& times, const Origins& origins) {
  constexpr int usual_count = 100;
  const std::int64_t end = std::ssize(times.values);
  const bool is_default = !origins.all && origins.count == 0;
  const std::int64_t most = origins.all ? end : is_default ? usual_count : origins.count;
  std::vector<std::int64_t> all;
  for (std::int64_t origin = end - times.horizon;
       origin > 0 && std::ssize(all) < most &&
       (all.empty() || !is_default || origin >= (end + 1) / 2);
       origin -= origins.stride)
    all.push_back(origin);
  std::ranges::reverse(all);
  return all;
}

}  // namespace

/// The backtests of one slice, a model at a time.
class PlanBacktest::SliceScores {
 public:
  SliceScores(const PlanBacktest& plan, const Slice& slice, RowSink* predictions,
              const Contribute& contribute)
      : plan_(plan),
        settings_(plan.settings_),
        slice_(slice),
        predictions_(predictions),
        contribute_(contribute),
        series_(slice.series.begin(), slice.series.end()),
        entries_(series_.size()),
        of_summary_(library_summarizes(settings_) &&
                    (plan.times_ == nullptr || !plan::is_extreme(settings_.plan.statistic))) {
    for (std::size_t i = 0; i < series_.size(); ++i) {
      if (series_[i].values.empty()) continue;
      const auto [dataset, index] = slice.places[i];
      entries_[i].multiplier =
          multiplier_of(slice.series[i], slice.source(i), dataset->file(), settings_);
      entries_[i].rule = row_rule(settings_, slice.source(i));
      // The factor is aligned with the whole series, and with no earlier state of it.
      if (!entries_[i].multiplier.empty()) series_[i].vintage_at = nullptr;
      if (plan.times_ != nullptr) align(i);
    }
  }

  std::vector<Backtest> run() {
    std::vector<Backtest> results = score_model(0);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const auto [dataset, index] = slice_.places[i];
      if (dataset->role(index) == Dataset::Role::input_total) results[i] = {};
      results[i].scores.clear();
      turn_to_baselines(i, results[i]);
    }
    for (std::size_t m = 0; m < plan_.models_.size(); ++m) {
      if (m > 0) score_model(m);
      for (std::size_t i = 0; i < results.size(); ++i) {
        if (series_[i].values.empty()) continue;
        Entry& entry = entries_[i];
        results[i].scores.push_back(
            entry.scorer.value_or(plan::EstimateScorer(settings_.options.levels))
                .score(plan_.models_[m], entry.usual_change));
        entry.scorer.reset();
      }
    }
    return results;
  }

 private:
  struct Entry {
    std::vector<double> multiplier{};
    plan::RowRule rule{};
    std::int64_t shift = 0;  ///< From its own positions to those of the shared times.
    std::vector<int> periods{};
    double usual_change = NAN;
    std::vector<bool> is_origin{};  ///< For the chosen model, which the baselines keep to.
    std::optional<plan::EstimateScorer> scorer{};
  };

  /// The library counts origins back from a series' end. So one that ends early is cut where that
  /// puts them on the shared ones.
  void align(std::size_t i) {
    std::span<const double>& values = series_[i].values;
    const std::int64_t size = std::ssize(values), stride = plan_.origins_.stride;
    const std::int64_t behind =
        plan::steps_behind(plan_.times_->axis(), {slice_.source(i).timeline, size});
    entries_[i].shift = plan_.times_->axis().origin() - size - behind;
    std::int64_t end = size - (stride - behind % stride) % stride;
    while (end > 0 && std::isnan(values[end - 1])) end -= stride;
    values = values.first(std::max<std::int64_t>(end, 1));
  }

  void turn_to_baselines(std::size_t i, const Backtest& result) {
    Series& series = series_[i];
    if (!result.error.empty()) series.values = {};
    series.periods = result.periods;
    series.horizon = result.horizon;
    series.factors.clear();
    series.pool = nullptr;
    if (!series.vintage_at) return;
    series.vintage_at = [this, i](std::size_t origin, int horizon) {
      return vintage_of(slice_.source(i), series_[i], settings_, origin, horizon);
    };
  }

  std::vector<Backtest> score_model(std::size_t m) {
    const Options& own = slice_.options;
    const Options baseline{.model = plan_.models_[m],
                           .horizon = own.horizon,
                           .levels = own.levels,
                           .floor = own.floor,
                           .progress = [&](double) { own.progress(1); },
                           .quantiles = own.quantiles,
                           .ceiling = own.ceiling,
                           .summary = own.summary};
    Options options = plan_options(m == 0 ? own : baseline, settings_, of_summary_);
    options.correlations = settings_.plan.statistic && !of_summary_;
    return backtest(series_, options,
                    {.origins = plan_.origins_,
                     .baselines = false,
                     .on_prediction = [&](const Prediction& prediction) { add(m, prediction); }});
  }

  /// The place of a prediction's origin among the shared ones, or their number.
  [[nodiscard]] std::size_t shared_origin(const Prediction& prediction) const {
    const std::vector<std::int64_t>& all = plan_.shared_origins_;
    const std::int64_t wanted =
        static_cast<std::int64_t>(prediction.origin) + entries_[prediction.series].shift;
    const auto found = std::ranges::lower_bound(all, wanted);
    return found != all.end() && *found == wanted ? found - all.begin() : all.size();
  }

  void add(std::size_t m, const Prediction& prediction) {
    const std::size_t i = prediction.series, shared = shared_origin(prediction);
    Entry& entry = entries_[i];
    const bool has_totals = plan_.times_ != nullptr, is_first = m == 0 && entry.is_origin.empty();
    if (has_totals && shared == plan_.shared_origins_.size()) return;
    entry.is_origin.resize(slice_.source(i).values.size());
    if (m > 0 && !entry.is_origin[prediction.origin]) return;
    entry.is_origin[prediction.origin] = true;
    const PredictionTimes times(slice_.source(i), prediction);
    Series known = series_[i];
    if (is_first)
      known.values = known.values.first(prediction.origin), entry.periods = find_periods(known);
    known.periods = entry.periods;
    const int steps = of_summary_ ? find_horizon(known, settings_.options)
                                  : static_cast<int>(prediction.values.size());
    require_steps_after(entry.rule.gap, steps);
    const Series& seen = prediction.vintage != nullptr ? prediction.vintage->series : series_[i];
    SeriesSteps series(settings_, *times.series, times.origin, seen.factors, entry.multiplier,
                       entry.periods, steps);
    std::optional<plan::ContributionLayout> layout;
    if (has_totals) layout = plan_.layout_at(plan_.shared_origins_[shared]);
    plan::RowEstimates row_set{
        layout ? plan::on_own_clock(layout->runs(), layout->axis(), series.axis())
               : plan::lay_out(series.axis(), steps, entry.rule)};
    plan::Estimates rows =
        LibraryColumns(prediction, series_[i], settings_, of_summary_)
            .estimates(0, prediction.values.size(), series.history(), prediction.stride);
    if (!of_summary_) {
      series.set_steps(std::move(rows), prediction.correlations, entry.multiplier);
      rows = series.estimates(row_set.runs, settings_.plan.statistic);
    }
    rows.resize(row_set.runs.size());
    choose_points(rows, settings_);
    if (is_first) {
      entry.usual_change = plan::usual_change(
          series.history(), entry.periods.empty() ? 1 : entry.periods[0],
          points_in_row(entry.rule, times.series->timeline, steps), settings_.plan.statistic);
    }
    if (!entry.scorer) entry.scorer.emplace(settings_.options.levels);
    entry.scorer->add(rows);
    if (layout && is_first) contribute_history(i, series.history());
    if (layout) contribute_case(i, m, plan_.offsets_[shared], *layout, series, rows);
    if (m > 0 || predictions_ == nullptr) return;
    row_set.cases = {std::move(rows)};
    const SeriesLabel label = slice_.label(i);
    plan_.writer_.add_thresholds(label.key, settings_.plan.statistic, row_set);
    predictions_->write(1, 1, [&](auto, auto, RowBuilder& row) {
      plan_.writer_.write(label, series.axis(), row_set, row);
    });
  }

  void contribute_case(std::size_t i, std::size_t m, std::size_t offset,
                       const plan::ContributionLayout& layout, const SeriesSteps& series,
                       const plan::Estimates& rows) const {
    std::vector<double> out(layout.start_of_case(m + 1));
    if (layout.cells_are_runs()) {
      layout.put_case(m, rows, out);
    } else {
      const auto cells = plan::on_own_clock(layout.cells(), layout.axis(), series.axis());
      layout.put_case(m, series.estimates(cells, {}), out);
    }
    if (m == 0) layout.put_residuals(series.residuals(), series.axis(), out);
    const std::size_t first = m == 0 ? 0 : layout.start_of_case(m);
    contribute_(i, offset + first, std::span(out).subspan(first));
  }

  void contribute_history(std::size_t i, std::span<const double> history) const {
    std::vector<double> before(plan_.shared_origins_.front());
    double last = 0;
    for (std::int64_t t = 0; t < std::ssize(history); ++t) {
      if (!std::isnan(history[t])) last = history[t];
      const std::int64_t place = t + entries_[i].shift;
      if (place >= 0 && place < std::ssize(before)) before[place] = last;
    }
    contribute_(i, plan_.offsets_.back(), before);
  }

  const PlanBacktest& plan_;
  const Settings& settings_;
  const Slice& slice_;
  RowSink* predictions_;
  const Contribute& contribute_;
  std::vector<Series> series_;
  std::vector<Entry> entries_;
  bool of_summary_;
};

PlanBacktest::PlanBacktest(const Settings& settings)
    : settings_(settings),
      writer_(settings),
      models_{settings.options.model},
      origins_(settings.backtest.origins),
      parts_(part_names(settings).size()) {
  for (const Model model : {Model::classic, Model::seasonal_naive, Model::naive}) {
    if (settings.backtest.baselines && model != models_.front()) models_.push_back(model);
  }
  times_ = settings.survey->times.get();
  if (times_ == nullptr) return;
  shared_rule_ = row_rule(settings, times_->source);
  require_steps_after(shared_rule_.gap, times_->steps);
  if (origins_.stride == 0) origins_.stride = times_->horizon;
  shared_origins_ = shared_origins(*times_, origins_);
  for (const std::int64_t origin : shared_origins_)
    offsets_.push_back(offsets_.back() + layout_at(origin).size());
  if (shared_origins_.empty()) return;
  if (!origins_.all) origins_.count = static_cast<int>(shared_origins_.size());
  size_ = offsets_.back() + shared_origins_.front();
}

plan::ContributionLayout PlanBacktest::layout_at(std::int64_t origin) const {
  const plan::StepAxis axis(times_->source.timeline, origin);
  return {axis, plan::lay_out(axis, times_->steps, shared_rule_), settings_.plan.statistic,
          models_.size(), parts_};
}

plan::TotalSums PlanBacktest::new_sums() const {
  constexpr std::size_t most_bytes_in_memory = 32'000'000;
  return {settings_.survey->hierarchy, size_, most_bytes_in_memory};
}

std::vector<Backtest> PlanBacktest::score(const Slice& slice, RowSink* predictions,
                                          const Contribute& contribute) const {
  return SliceScores(*this, slice, predictions, contribute).run();
}

std::vector<Backtest> PlanBacktest::write_totals(const plan::TotalSums& sums, std::size_t series,
                                                 RowSink& rows, RowSink* predictions) const {
  const auto& totals = settings_.survey->hierarchy.totals();
  std::vector<Backtest> results(totals.size());
  for (std::size_t t = 0; t < totals.size(); ++t) {
    if (sums.members_of(t) == 0) continue;
    const SeriesLabel label{static_cast<std::int64_t>(series + t), totals[t].id, totals[t].key};
    std::vector<plan::EstimateScorer> scorers(models_.size(),
                                              plan::EstimateScorer(settings_.options.levels));
    for (std::size_t o = 0; o < shared_origins_.size(); ++o) {
      const plan::ContributionLayout layout = layout_at(shared_origins_[o]);
      plan::RowEstimates row_set = layout.total_of(sums.of(t, offsets_[o], layout.size()),
                                                   !settings_.survey->factor_names.empty());
      const auto is_unknown = [](const plan::Estimate& row) { return std::isnan(row.point); };
      if (std::ranges::all_of(row_set.cases.front(), is_unknown)) continue;
      for (std::size_t m = 0; m < models_.size(); ++m) {
        choose_points(row_set.cases[m], settings_);
        scorers[m].add(row_set.cases[m]);
      }
      if (predictions == nullptr) continue;
      writer_.add_thresholds(label.key, settings_.plan.statistic, row_set);
      predictions->write(1, 1, [&](auto, auto, RowBuilder& row) {
        writer_.write(label, layout.axis(), row_set, row);
      });
    }
    const int points = points_in_row(shared_rule_, times_->source.timeline, times_->steps);
    const double change = plan::usual_change(sums.of(t, offsets_.back(), shared_origins_.front()),
                                             times_->periods.empty() ? 1 : times_->periods[0],
                                             points, settings_.plan.statistic);
    Backtest& result = results[t];
    for (std::size_t m = 0; m < models_.size(); ++m)
      result.scores.push_back(scorers[m].score(models_[m], change));
    rows.write(1, 1, [&](auto, auto, RowBuilder& row) {
      write_scores(label, score_rows(result, settings_.scores), row);
    });
  }
  return results;
}

}  // namespace emmsp::commands
