// emmsp::backtest: forecasts from past origins, scored beside those of the baselines.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "emmsp/emmsp.hpp"
#include "forecast/evaluate/origins.hpp"
#include "forecast/evaluate/scores.hpp"
#include "forecast/evaluate/vintages.hpp"
#include "forecast/groups.hpp"
#include "forecast/prepare/runs.hpp"
#include "forecast/refits.hpp"

namespace emmsp::forecasting {
namespace {

/// The chosen model's options, then each baseline's.
std::vector<Options> models_to_score(const Options& options, bool has_baselines) {
  std::vector<Options> all{options};
  for (const Model model : {Model::classic, Model::seasonal_naive, Model::naive}) {
    if (!has_baselines || model == options.model) continue;
    all.push_back({.model = model,
                   .horizon = options.horizon,
                   .levels = options.levels,
                   .floor = options.floor,
                   .ceiling = options.ceiling,
                   .summary = options.summary});
  }
  return all;
}

/// A rough share of the time, for progress.
double effort(const Options& options) {
  constexpr double of_ensemble = 300;
  constexpr double of_classic = 10;
  if (is_ensemble(options.model)) return of_ensemble;
  return options.model == Model::classic ? of_classic : 1;
}

/// One model's backtest of a group of jobs.
class ModelBacktest {
 public:
  ModelBacktest(std::span<const Series> series, std::span<Job> jobs, const Options& options,
                const BacktestOptions& backtest_options, bool is_chosen, const Workers& workers)
      : series_(series),
        jobs_(jobs),
        options_(options),
        quantiles_(options.quantiles.size()),
        backtest_options_(backtest_options),
        is_chosen_(is_chosen),
        workers_(workers),
        entries_(jobs.size()) {
    for (int decile = 1; backtest_options.crps && decile <= deciles; ++decile)
      options_.quantiles.push_back(10 * decile);
  }

  void run(const Progress& progress, std::vector<Backtest>& results) {
    workers_.for_each("emmsp::forecast::scale", jobs_.size(), [&](std::size_t j) {
      const Job& job = jobs_[j];
      entries_[j].scorer.emplace(job.input.values, job.origins(), job.settings.period(),
                                 Runs(job, options_), options_.levels.size(),
                                 backtest_options_.breakdown);
    });
    Fitter fitter(jobs_, workers_);
    predict_all(jobs_, options_, fitter, progress,
                [&](std::span<const Predicted> batch) { score(batch); });
    for (std::size_t j = 0; j < jobs_.size(); ++j) {
      Backtest& result = results[jobs_[j].series];
      result.scores.push_back(entries_[j].scorer->score(options_.model));
      if (!backtest_options_.crps)
        result.scores.back().crps = std::numeric_limits<double>::quiet_NaN();
      if (is_chosen_) note_origins(entries_[j], jobs_[j], jobs_[j].notes_for(options_));
    }
  }

 private:
  struct SeriesScores {
    std::optional<Scorer> scorer;
    std::size_t stand_ins = 0;
    std::size_t naive_intervals = 0;
  };

  /// A summary of the actual values is kept in `storage`.
  [[nodiscard]] Prediction view(const Predicted& predicted, std::vector<double>& storage) const {
    const Job& job = jobs_[predicted.job];
    const std::size_t origin = job.origins()[predicted.origin];
    const Runs runs(job, options_);
    auto actual = job.input.values.subspan(origin, runs.horizon);
    if (!runs.are_steps()) {
      storage.resize(runs.count());
      runs.summarize(actual.data(), storage.data());
      actual = storage;
    }
    return {job.series,
            origin,
            actual,
            predicted.values(),
            predicted.lower(),
            predicted.upper(),
            predicted.quantiles().first(quantiles_ * predicted.horizon),
            static_cast<std::size_t>(runs.step),
            nullptr,
            predicted.parts,
            options_.correlations ? predicted.correlations() : std::nullopt};
  }

  void score(std::span<const Predicted> batch) {
    const std::size_t levels = options_.levels.size();
    error_sums_.resize(batch.size());
    covered_.resize(batch.size() * levels);
    const auto covered = [&](std::size_t i) {
      return std::span(covered_).subspan(i * levels, levels);
    };
    workers_.for_each("emmsp::forecast::score", batch.size(), [&](std::size_t i) {
      std::vector<double> summary;
      const Prediction prediction = view(batch[i], summary);
      const double scale = entries_[batch[i].job].scorer->scale();
      error_sums_[i] = ScoreSums(prediction.actual, prediction.values, scale);
      if (backtest_options_.crps) {
        error_sums_[i].add_deciles(prediction.actual,
                                   batch[i].quantiles().last(deciles * prediction.actual.size()),
                                   scale);
      }
      count_covered(prediction, covered(i));
    });
    VintageForecasts vintages(series_, jobs_, batch, options_, is_chosen_);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      SeriesScores& entry = entries_[batch[i].job];
      if (const VintageForecast* vintage = vintages.at(i)) {
        score_vintage(*vintage, *entry.scorer, covered(i));
        continue;
      }
      const Prediction prediction = view(batch[i], summary_);
      entry.scorer->add(prediction, error_sums_[i], covered(i));
      entry.stand_ins += batch[i].is_too_short || batch[i].found_no_window;
      entry.naive_intervals += batch[i].has_naive_intervals;
      if (is_chosen_ && backtest_options_.on_prediction) stream(prediction);
    }
  }

  void score_vintage(const VintageForecast& vintage, Scorer& scorer, std::span<int> covered) {
    Prediction prediction = vintage.prediction();
    if (prediction.values.empty()) return scorer.skip();
    const std::size_t count = prediction.values.size();
    ScoreSums error_sums(prediction.actual, prediction.values, scorer.scale());
    if (backtest_options_.crps)
      error_sums.add_deciles(prediction.actual, prediction.quantiles.last(deciles * count),
                             scorer.scale());
    prediction.quantiles = prediction.quantiles.first(quantiles_ * count);
    count_covered(prediction, covered);
    scorer.add(prediction, error_sums, covered);
    if (is_chosen_ && backtest_options_.on_prediction) stream(prediction);
  }

  /// The caller is promised NaN for a missing value, though it may have given an infinity.
  void stream(Prediction prediction) {
    actual_.assign(prediction.actual.begin(), prediction.actual.end());
    std::replace_if(
        actual_.begin(), actual_.end(), [](double value) { return std::isinf(value); },
        std::numeric_limits<double>::quiet_NaN());
    prediction.actual = actual_;
    backtest_options_.on_prediction(prediction);
  }

  void note_origins(const SeriesScores& entry, const Job& job, const Notes& notes) const {
    const auto share = [all = job.origins().size()](std::size_t count) {
      if (count < all) return fmt::format("{} of {} origins", count, all);
      return all == 1 ? "the only origin" : fmt::format("all {} origins", all);
    };
    if (entry.stand_ins > 0) {
      notes.add(Note::Kind::fallback,
                Message("at {} the history was too short or flat for {}, which fell "
                        "back on a {} model",
                        share(entry.stand_ins), model_name(options_.model),
                        is_ensemble(options_.model) ? "simpler" : "naive"));
    }
    if (entry.naive_intervals > 0) {
      notes.add(Note::Kind::intervals,
                Message("at {} the history was too short to test the model on, so the intervals "
                        "are rough ones from the naive forecast's errors and Student's t",
                        share(entry.naive_intervals)));
    }
  }

  std::span<const Series> series_;
  std::span<Job> jobs_;
  Options options_;  ///< For the CRPS, the deciles follow the caller's quantiles.
  std::size_t quantiles_;
  const BacktestOptions& backtest_options_;
  bool is_chosen_;
  const Workers& workers_;
  std::vector<SeriesScores> entries_;
  std::vector<ScoreSums> error_sums_;
  std::vector<int> covered_;
  std::vector<double> actual_;
  std::vector<double> summary_;
};

/// Prepares the job again for another model, with the same origins and periods. The notes of that
/// are dropped, since they would repeat the chosen model's.
void turn_to_baseline(Job& job, const Options& options) {
  std::vector<Note> dropped;
  job.settings = ModelSettings(options, job.settings.periods(), job.input.horizon);
  job.data =
      prepare_values(job.input, job.settings, false, {job.input, options, dropped}, job.storage);
}

std::vector<Backtest> backtest_all(std::span<const Series> series, const Options& options,
                                   const BacktestOptions& backtest_options) {
  std::vector<Backtest> results(series.size());
  const Workers workers(uses_kernels(options.model) || backtest_options.baselines);
  const std::vector<Options> models = models_to_score(options, backtest_options.baselines);
  double total = 0;
  for (const Options& model : models) total += effort(model);

  const auto plan = [&](Job& job) {
    plan_backtest(job, options, backtest_options.origins);
    if (backtest_options.breakdown) results[job.series].stretches = stretch_starts(job.origins());
    results[job.series].scores.reserve(models.size());
  };
  const auto run = [&](std::span<Job> jobs, const Progress& progress) {
    double done = 0;
    for (const Options& model : models) {
      const bool is_chosen = &model == &models.front();
      workers.for_each("emmsp::forecast::prepare", is_chosen ? 0 : jobs.size(),
                       [&](std::size_t j) { turn_to_baseline(jobs[j], model); });
      ModelBacktest(series, jobs, model, backtest_options, is_chosen, workers)
          .run(progress.part(done, done + effort(model), total), results);
      done += effort(model);
    }
    for (Job& job : jobs) job.hand_over(results[job.series]);
  };
  run_in_groups(Inputs(series), options, workers, {plan, fail_into(results), run});
  return results;
}

}  // namespace
}  // namespace emmsp::forecasting

std::vector<emmsp::Backtest> emmsp::backtest(std::span<const Series> series, const Options& options,
                                             const BacktestOptions& backtest_options) {
  validate(options);
  forecasting::validate_origins(backtest_options.origins);
  return forecasting::backtest_all(series, options, backtest_options);
}
