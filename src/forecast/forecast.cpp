// emmsp::forecast: one forecast from the end of each series.
#include <algorithm>
#include <utility>

#include "core/large_pages.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/clock_changes.hpp"
#include "forecast/groups.hpp"
#include "forecast/prepare/runs.hpp"
#include "forecast/refits.hpp"

namespace emmsp::forecasting {
namespace {

/// Sales cannot fall through 0, but a first autumn's temperatures can, and only the user knows
/// which this is. A series that has been 0 before has shown that it stops there.
void note_floor(Job& job, const Predicted& predicted, const Options& options) {
  if (predicted.values().back() != 0 || options.floor ||
      job.data.limits(job.data.size(), options).lowest != 0 ||
      std::ranges::count(job.input.values, 0.0) > 0)
    return;
  const Notes notes = job.notes_for(options);
  notes.add(Note::Kind::floor,
            Message("the forecast stops falling at 0, as the history is positive (if values can be "
                    "negative, use {})",
                    notes.option("Options::floor", "floor", "none")));
}

void note_how_made(const Job& job, const Predicted& predicted, const Notes& notes) {
  if (predicted.is_too_short || predicted.found_no_window)
    note_stand_in(job, predicted.found_no_window, notes);
  if (predicted.diagnostics != nullptr && predicted.diagnostics->shift_position >= 0) {
    // A shift's first readings looked wild when they came.
    if (job.data.first_wild >= predicted.diagnostics->shift_position)
      notes.withdraw(Note::Kind::outlier);
    notes.add(Note::Kind::level_shift,
              Message("found a likely level shift at {}; the more values confirm it, the more "
                      "closely the forecast follows it",
                      notes.name(job.data.offset + predicted.diagnostics->shift_position)));
  }
  if (job.data.size() == 1 && predicted.levels > 0) {
    notes.add(Note::Kind::intervals,
              "the series has only one value, so its intervals are arbitrary");
  } else if (predicted.has_naive_intervals) {
    notes.add(Note::Kind::intervals,
              "the history is too short to test the model on, so the intervals are rough ones "
              "from the naive forecast's errors and Student's t");
  }
}

/// The number of parts if there is none of that name yet.
std::size_t part_of_factor(std::span<const Part> parts, std::string_view name) {
  return std::ranges::find(parts.subspan(first_factor_part), name, &Part::name) - parts.begin();
}

/// Gives each job its steps in the flat arrays. Series that failed get none.
void make_room(std::span<const Job> jobs, const Options& options, PanelForecast& all) {
  for (const Job& job : jobs) {
    all.offsets.resize(job.series + 1, all.offsets.back());
    const Runs runs(job, options);
    all.offsets.push_back(all.offsets.back() + runs.count());
    all.horizons[job.series] = runs.horizon;
    all.strides[job.series] = runs.step;
    all.origins[job.series] = job.end;
    all.periods[job.series] = job.settings.periods();
  }
  // The series still to come will most likely have as many steps each.
  const std::size_t steps = all.offsets.back();
  constexpr std::size_t most_groups = 32;
  const std::size_t expected =
      std::min(steps * all.origins.size() / (all.offsets.size() - 1), most_groups * steps);
  const auto extend = [&](std::vector<double>& column) {
    if (column.empty()) reserve_large(column, expected);
    column.resize(steps);
  };
  extend(all.values);
  for (Interval& interval : all.intervals) {
    extend(interval.lower);
    extend(interval.upper);
  }
  for (Quantile& quantile : all.quantiles) extend(quantile.values);
  for (const Job& job : jobs) {
    for (std::size_t f = 0; options.parts && f < job.input.factor_count(); ++f) {
      const std::string_view name = job.input.factor(f).name;
      if (part_of_factor(all.parts, name) == all.parts.size())
        all.parts.push_back({std::string(name)});
    }
  }
  for (Part& part : all.parts) extend(part.values);
}

void store(const Job& job, const Predicted& predicted, PanelForecast& all) {
  const std::size_t first = all.offsets[job.series];
  const int horizon = predicted.horizon;
  std::copy_n(predicted.values().data(), horizon, &all.values[first]);
  if (!all.correlations.empty()) all.correlations[job.series] = predicted.correlations();
  for (std::size_t level = 0; level < all.intervals.size(); ++level) {
    std::copy_n(&predicted.lower()[level * horizon], horizon, &all.intervals[level].lower[first]);
    std::copy_n(&predicted.upper()[level * horizon], horizon, &all.intervals[level].upper[first]);
  }
  for (std::size_t i = 0; i < all.quantiles.size(); ++i) {
    std::copy_n(&predicted.quantiles()[i * horizon], horizon, &all.quantiles[i].values[first]);
  }
  for (std::size_t own = 0; !all.parts.empty() && own < job.part_count(); ++own) {
    const std::size_t part =
        own < first_factor_part
            ? own
            : part_of_factor(all.parts, job.input.factor(own - first_factor_part).name);
    double* values = &all.parts[part].values[first];
    std::transform(values, values + horizon, predicted.part(own).begin(), values, std::plus());
  }
}

PanelForecast forecast_all(const Inputs& inputs, const Options& options) {
  validate(options);
  PanelForecast all{.offsets = {0}};
  all.origins.resize(inputs.size());
  all.horizons.resize(inputs.size());
  all.strides.resize(inputs.size());
  all.periods.resize(inputs.size());
  if (options.correlations) all.correlations.resize(inputs.size());
  for (const double level : options.levels) all.intervals.push_back({level});
  for (const double percent : options.quantiles) all.quantiles.push_back({percent});
  if (options.parts) all.parts = {{"base"}, {"calendar"}, {"holidays"}};

  const Workers workers(uses_kernels(options.model));
  Fitter fitter({}, workers);
  const auto plan = [&](Job& job) { plan_forecast(job, options); };
  const auto fail = [&](std::size_t series, const Message& error) {
    all.failures.push_back({series, error.text(), error.topic()});
  };
  const auto run = [&](std::span<Job> jobs, const Progress& progress) {
    make_room(jobs, options, all);
    predict_all(jobs, options, fitter, progress, [&](std::span<const Predicted> batch) {
      workers.for_each("emmsp::forecast::store", batch.size(), [&](std::size_t i) {
        Job& job = jobs[batch[i].job];
        store(job, batch[i], all);
        note_how_made(job, batch[i], job.notes_for(options));
        note_floor(job, batch[i], options);
      });
    });
    for (Job& job : jobs) {
      for (Note& note : job.notes) all.notes.push_back({job.series, std::move(note)});
    }
  };
  run_in_groups(inputs, options, workers, {plan, fail, run});
  all.offsets.resize(inputs.size() + 1, all.offsets.back());
  return all;
}

std::vector<Forecast> by_series(std::span<const Series> series, PanelForecast all) {
  std::vector<Forecast> results(all.origins.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto part = [&](const std::vector<double>& column) {
      return std::vector(column.data() + all.offsets[i], column.data() + all.offsets[i + 1]);
    };
    Forecast& result = results[i];
    result.values = part(all.values);
    if (result.values.empty()) continue;
    result.periods = listed(all.periods[i]);
    result.horizon = all.horizons[i];
    result.stride = all.strides[i];
    result.origin = all.origins[i];
    if (!all.correlations.empty()) result.correlations = all.correlations[i];
    result.intervals.reserve(all.intervals.size());
    for (const Interval& interval : all.intervals) {
      result.intervals.push_back({interval.level, part(interval.lower), part(interval.upper)});
    }
    for (const Quantile& quantile : all.quantiles) {
      result.quantiles.push_back({quantile.percent, part(quantile.values)});
    }
    if (all.parts.empty()) continue;
    for (const Part& one : std::span(all.parts).first(first_factor_part))
      result.parts.push_back({one.name, part(one.values)});
    for (const Factor& factor : series[i].factors) {
      // Factors of one name share a part, which the first of them gets.
      const bool is_first = part_of_factor(result.parts, factor.name) == result.parts.size();
      result.parts.push_back(
          {factor.name, part(all.parts[part_of_factor(all.parts, factor.name)].values)});
      if (!is_first) std::ranges::fill(result.parts.back().values, 0);
    }
  }
  for (auto& [index, note] : all.notes) results[index].notes.push_back(std::move(note));
  for (auto& [index, error, topic] : all.failures) {
    results[index].error = std::move(error);
    results[index].error_topic = topic;
  }
  return results;
}

}  // namespace
}  // namespace emmsp::forecasting

namespace emmsp {

PanelForecast forecast_panel(const Panel& panel, const Options& options) {
  return forecasting::forecast_all(forecasting::Inputs(panel), options);
}

PanelForecast forecast_panel(std::span<const Series> series, const Options& options) {
  if (forecasting::has_coming_points(series))
    return forecasting::forecast_over_clock_changes(series, options);
  return forecasting::forecast_all(forecasting::Inputs(series), options);
}

std::vector<Forecast> forecast(std::span<const Series> series, const Options& options) {
  return forecasting::by_series(series, forecast_panel(series, options));
}

Forecast forecast(const Series& series, const Options& options) {
  if (series.periods) validate_periods(*series.periods);
  Forecast result = std::move(forecast(std::span(&series, 1), options).front());
  if (!result.error.empty()) throw Error(Error::Kind::data, result.error);
  return result;
}

}  // namespace emmsp
