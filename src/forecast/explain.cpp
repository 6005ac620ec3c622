// emmsp::explain: what each series' forecast is made of.
#include <algorithm>

#include "emmsp/emmsp.hpp"
#include "forecast/groups.hpp"
#include "forecast/members/member.hpp"
#include "forecast/members/structural.hpp"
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

/// A flagged event's effect was taken out first, so the members find only what is left of it.
void add_factors(const Job& job, std::span<const double> effects, std::vector<Cause>& causes) {
  for (std::size_t f = 0; f < job.input.factor_count(); ++f) {
    Cause cause{Cause::Kind::factor, std::string(job.input.factor(f).name), effects[f]};
    for (const Cause& flag : job.data.effects.causes) {
      if (flag.kind == cause.kind && flag.name == cause.name) cause.value += flag.value;
    }
    causes.push_back(std::move(cause));
  }
}

std::vector<Explanation> explain_all(std::span<const Series> series, Options options) {
  options.summary.reset();
  options.levels = options.quantiles = {};
  std::vector<Explanation> results(series.size());
  const Workers workers(true);
  Fitter fitter({}, workers);
  const MemberList list = members_for(options);
  const auto prepare = [&](Job& job) { prepare_forecast(job, options); };
  const auto add_diagnostics = [&](Job& job, const Predicted& predicted) {
    std::vector<Cause>& causes = results[job.series].causes;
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
    if (predicted.is_too_short || predicted.found_no_window) {
      note_stand_in(job, predicted.found_no_window, job.notes_for(options));
    }
  };
  const auto run = [&](std::span<Job> jobs, const Progress& progress) {
    predict_all(jobs, options, fitter, progress, [&](std::span<const Predicted> batch) {
      for (const Predicted& predicted : batch) add_diagnostics(jobs[predicted.job], predicted);
    });
    fitter.turn_to(jobs);
    for (int j = 0; j < std::ssize(jobs); ++j) {
      Job& job = jobs[j];
      std::vector<Cause>& causes = results[job.series].causes;
      std::copy_if(job.data.effects.causes.begin(), job.data.effects.causes.end(),
                   std::back_inserter(causes),
                   [](const Cause& cause) { return cause.kind != Cause::Kind::factor; });
      if (!job.data.factors.empty()) add_factors(job, structural_factor_effects(fitter, j), causes);
      std::stable_sort(causes.begin(), causes.end(),
                       [](const Cause& a, const Cause& b) { return a.kind < b.kind; });
      job.hand_over(results[job.series]);
    }
  };
  run_in_groups(Inputs(series), options, workers, {prepare, fail_into(results), run});
  return results;
}

}  // namespace
}  // namespace emmsp::forecasting

std::vector<emmsp::Explanation> emmsp::explain(std::span<const Series> series,
                                               const Options& options) {
  validate(options);
  if (!forecasting::is_ensemble(options.model)) {
    forecasting::refuse("only auto, analog and structural are made of parts: explain one of those");
  }
  return forecasting::explain_all(series, options);
}
