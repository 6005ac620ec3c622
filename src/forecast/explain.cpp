// emmsp::explain: what each series' forecast is made of.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "emmsp/emmsp.hpp"
#include "forecast/factor_changes.hpp"
#include "forecast/groups.hpp"
#include "forecast/members/member.hpp"
#include "forecast/refits.hpp"
#include "forecast/series/option_checks.hpp"

namespace emmsp::forecasting {
namespace {

/// The mean change since the shift, from the same phases just before it.
double size_of_shift(const Job& job, int position) {
  const Prepared& data = job.data;
  const std::span<const double> readings =
      data.readings.empty() ? data.values : std::span(data.readings);
  const int period = job.settings.period() <= position ? job.settings.period() : 1;
  double mean = 0;
  double count = 0;
  for (int t = position; t < data.size(); ++t) {
    if (data.is_filled(t)) continue;
    mean +=
        (readings[t] - data.values[position - period + (t - position) % period] - mean) / ++count;
  }
  return data.sign * mean / data.scale;
}

/// A factor's is the mean size of its part. A word has the steps at which it is on.
double importance_of(const Cause& cause, const Job& job, const Predicted& predicted) {
  if (cause.kind == Cause::Kind::sibling) return cause.importance;
  double sum = 0;
  if (cause.kind == Cause::Kind::factor) {
    const FactorInput factor = job.input.factor(cause.factor);
    const std::span<const double> part = predicted.part(first_factor_part + cause.factor);
    const bool is_word = factor.has_words() && cause.on != cause.off;
    for (int step = 0; step < predicted.horizon; ++step)
      sum += !is_word || factor.at(job.end + step) == cause.on ? std::abs(part[step]) : 0;
  } else {
    for (const std::size_t position : cause.positions)
      sum += position >= std::size_t{1} * job.end ? std::abs(cause.value) : 0;
  }
  return sum / predicted.horizon;
}

std::vector<Cause> causes_of(Job& job, const Predicted& predicted, const MemberList& list) {
  std::vector<Cause> causes = std::move(job.data.effects.causes);
  for (Cause& cause : causes) cause.importance = importance_of(cause, job, predicted);
  for (std::size_t m = 0; m < list.members.size(); ++m) {
    const double weight = predicted.diagnostics->weights[m];
    if (weight > 0)
      causes.push_back({Cause::Kind::member, std::string(list.members[m]->name), weight});
  }
  if (const int shift = predicted.diagnostics->shift_position; shift > 0) {
    causes.push_back(
        {Cause::Kind::shift, job.input.name(job.data.offset + shift), size_of_shift(job, shift)});
    causes.back().positions.push_back(job.data.offset + shift);
  }
  std::ranges::stable_sort(
      causes, {}, [](const Cause& cause) { return std::pair(cause.kind, -cause.importance); });
  return causes;
}

std::vector<Explanation> explain_all(std::span<const Series> series, Options options) {
  options.summary.reset();
  options.levels = options.quantiles = {};
  options.parts = true;
  std::vector<Explanation> results(series.size());
  const Workers workers(true);
  Fitter fitter({}, workers);
  const MemberList list = members_for(options);
  const auto plan = [&](Job& job) { plan_forecast(job, options); };
  const auto run = [&](std::span<Job> jobs, const Progress& progress) {
    std::vector<FactorChange> changes;
    predict_all(
        jobs, options, fitter, progress.part(0, 1, 2), [&](std::span<const Predicted> batch) {
          for (const Predicted& predicted : batch) {
            Job& job = jobs[predicted.job];
            for (Cause& cause : results[job.series].causes = causes_of(job, predicted, list)) {
              if (cause.kind != Cause::Kind::factor) continue;
              const FactorUse& use = job.data.effects.factors[cause.factor];
              if (use.has_effect)
                changes.push_back(
                    {&series[job.series], job.end, job.settings.horizon(), use.fill, &cause});
            }
            if (predicted.is_too_short || predicted.found_no_window)
              note_stand_in(job, predicted.found_no_window, job.notes_for(options));
          }
        });
    measure_changes(changes, options, progress.part(1, 2, 2));
    for (Job& job : jobs) job.hand_over(results[job.series]);
  };
  run_in_groups(Inputs(series), options, workers, {plan, fail_into(results), run, true});
  return results;
}

}  // namespace
}  // namespace emmsp::forecasting

std::vector<emmsp::Explanation> emmsp::explain(std::span<const Series> series,
                                               const Options& options) {
  validate(options);
  if (!forecasting::is_ensemble(options.model)) {
    forecasting::refuse("only auto, analog and structural can be explained: use one of those");
  }
  return forecasting::explain_all(series, options);
}
