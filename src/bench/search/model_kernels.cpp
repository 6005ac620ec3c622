#include "bench/search/model_kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "bench/harness/kernel_times.hpp"
#include "bench/search/regressions.hpp"
#include "bench/search/workload.hpp"
#include "bench/tiling/plain_loop.hpp"
#include "core/distribution.hpp"
#include "engine/ensemble_engine.hpp"

namespace emmsp::bench {
namespace {

constexpr int day = 24;
constexpr int week = 7 * day;
constexpr int members = 5;
constexpr int bank_points = 1'512;
constexpr Cycles bank_cycles{{{day, 10}, {week, 8}}};
constexpr int recent_days = 33;
/// A regression of hours has as many rows as several tables of days.
constexpr int tables_for_series = 4;

/// The requests that a forecast of hourly series makes of its members.
class EnsembleWork {
 public:
  explicit EnsembleWork(int count) : values_(made_up_series(model_points + day)) {
    // Values in a narrow, positive range put the bank on two scales, as most series do.
    for (double& value : values_) value += 1e4;
    factor_.assign(values_.rbegin(), values_.rend());
    for (int i = 0; i < bank_filters; ++i)
      filters_[i] = {.level = 0.01 * (i + 1), .seasons = {{10, 0.1, 1}, {10, 0.1, 1}}};
    plan_.members.resize(members);
    for (int series = 0; series < count; ++series) add_series(series);
    output_.resize(std::size_t{day} * count);
    diagnostics_.resize(count);
  }

  /// A new engine has no table of gains, so every run makes one.
  void run() {
    engine::Engine engine(histories_);
    engine::EnsembleEngine ensemble(engine);
    ensemble.clear(slot_doubles_);
    for (int i = 0; i < 2; ++i) ensemble.write_ridge_fits(analogs_[i], analog_places_[i]);
    ensemble.write_filter_bank(banks_, filters_);
    ensemble.write_phase_quantiles(phases_);
    ensemble.write_random_walks(walks_);
    ensemble.combine(plan_, output_, diagnostics_);
  }

  /// Whether the last series' forecast beats its last value.
  bool check() {
    double own = 0;
    double naive = 0;
    for (int step = 0; step < day; ++step) {
      const double actual = values_[model_points + step];
      own += std::abs(actual - std::exchange(output_[output_.size() - day + step], 0));
      naive += std::abs(actual - values_[model_points - 1]);
    }
    return own < naive;
  }

  void count_operations(std::map<std::string, KernelTiming>& kernels) const {
    for (const std::vector<Request>& requests : analogs_) {
      for (const Request& request : requests) {
        const int candidates = (request.origin - request.window) / day;
        kernels["emmsp::search::score"].operations += 2.0 * candidates * request.window;
        kernels["emmsp::analog::rerank"].operations += 2.0 * candidates * day;
        kernels["emmsp::fit::ridge"].operations += multiply_adds_in_fit(request, 1);
      }
    }
    const auto series = static_cast<double>(histories_.size());
    const auto steps = static_cast<double>(day * walks_.size());
    constexpr double waves = 2 * most_harmonics;
    KernelTiming& bank = kernels["emmsp::fit::filter_bank"];
    bank.operations = 2 * bank_filters * waves * (2 * bank_points * series + steps);
    bank.format = FloatFormat::float32;
    kernels["emmsp::fit::tabulate_gains"].operations =
        1.5 * waves * waves * bank_filters * bank_points;
    // A sorting network of n values makes about n (log n)² / 4 comparisons.
    constexpr double sample = 3 * recent_days;
    kernels["emmsp::fit::phase_quantiles"].operations =
        steps * sample * std::pow(std::log2(sample), 2) / 4;
    kernels["emmsp::fit::combine"].operations = 2 * steps * members * (knot_count - 2);
  }

 private:
  void add_series(int series) {
    histories_.push_back({std::span(values_).first(model_points), {}, {factor_}});
    const int first_row = series * origins_in_forecast;
    const int last_row = first_row + origins_in_forecast - 1;
    const auto origin_of = [&](int row) { return model_points - (last_row - row) * day; };
    for (int row = first_row; row <= last_row; ++row) {
      const int origin = origin_of(row);
      const auto target = [&] {
        plan_.places.push_back(std::exchange(slot_doubles_, slot_doubles_ + Slot::size(day)));
        return Target{series, origin, day, plan_.places.back()};
      };
      for (int i = 0; i < 2; ++i) {
        analogs_[i].push_back({series, origin, day, i == 0 ? day : week, day, 400, day, 7});
        analog_places_[i].push_back(target().place);
      }
      banks_.push_back({target(), bank_cycles, model_points - bank_points});
      phases_.push_back({target(), day, 8, recent_days, 1});
      walks_.push_back(target());
    }
    constexpr double far = 1e9;
    plan_.combinations.push_back({.series = series,
                                  .origin = model_points,
                                  .horizon = day,
                                  .steps = day,
                                  .row = last_row,
                                  .first_trial = static_cast<int>(plan_.trials.size()),
                                  .trials = origins_in_forecast - 1,
                                  .spacing = day,
                                  .periods = {day, week},
                                  .support = {-far, far, -far, far},
                                  .first_step = series * Slot::size(day),
                                  .first_output = std::int64_t{series} * day});
    for (int row = last_row - 1; row >= first_row; --row)
      plan_.trials.push_back({row, origin_of(row)});
  }

  std::vector<double> values_;
  std::vector<double> factor_;
  std::vector<engine::History> histories_;
  std::array<Filter, bank_filters> filters_;
  std::array<std::vector<Request>, 2> analogs_;
  std::array<std::vector<std::int64_t>, 2> analog_places_;
  std::vector<BankRequest> banks_;
  std::vector<RecentRequest> phases_;
  std::vector<Target> walks_;
  engine::CombinationPlan plan_;
  std::int64_t slot_doubles_ = 0;
  std::vector<double> output_;
  std::vector<Diagnostics> diagnostics_;
};

}  // namespace

std::vector<KernelTiming> time_model_kernels(int count, const TimingBudget& budget) {
  EnsembleWork ensemble(count);
  RegressionWork regressions(tables_for_series * count);
  std::map<std::string, KernelTiming> kernels;
  const auto run = [&] {
    const KernelSeconds all = time_kernels([&] {
      regressions.run();
      ensemble.run();
    });
    for (const auto& [label, seconds] : all) kernels[label].timing.samples.push_back(seconds);
  };
  const auto check = [&] { return regressions.check() && ensemble.check(); };
  measure("The model's kernels", {run, check, [&] { regressions.prepare(); }}, budget);

  ensemble.count_operations(kernels);
  const double cells = 1.0 * tables_for_series * count * regression_rows * regression_columns;
  for (const auto& [label, operations] :
       {std::pair("emmsp::fit::sum_grams", cells * (regression_columns + 1) / 2),
        std::pair("emmsp::fit::weigh_rows", cells)}) {
    kernels[label].operations = operations;
    kernels[label].format = FloatFormat::float32;
  }
  std::vector<KernelTiming> timings;
  for (auto& [label, kernel] : kernels) {
    // The first run was the warm-up, unless it was the only one.
    std::vector<double>& samples = kernel.timing.samples;
    if (samples.size() > 1) samples.erase(samples.begin());
    kernel.label = label;
    if (!samples.empty()) timings.push_back(std::move(kernel));
  }
  std::ranges::sort(timings, std::greater(),
                    [](const KernelTiming& one) { return one.timing.median(); });
  return timings;
}

}  // namespace emmsp::bench
