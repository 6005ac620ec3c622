#include "bench/search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/harness/peak.hpp"
#include "bench/search/hard_series.hpp"
#include "bench/search/model_kernels.hpp"
#include "bench/search/workload.hpp"
#include "bench/tiling/plain_loop.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::bench {
namespace {

constexpr Request search_shape{.horizon = search_horizon, .window = search_window};

class SearchParts {
 public:
  SearchParts(const SearchOptions& options, int repeats, Findings& findings)
      : points_(options.points),
        queries_(chosen(options.queries, 200, 365)),
        origin_points_(chosen(options.origin_points, 100'000, 1'000'000)),
        fits_(chosen(options.fits, 200, 8'000)),
        effort_{repeats, 1.0},
        brief_{repeats, 0.1},
        single_peak_(measure_peak(FloatFormat::float32, brief_)),
        double_peak_(measure_peak(FloatFormat::float64, brief_)),
        findings_(findings) {}

  void queries() {
    const std::vector<double> values = made_up_series(points_);
    const auto requests = origins_before(points_, queries_, search_horizon, search_shape);
    const Timing plain = time_plain_loop(values, requests.back(), brief_);
    const Timing batch = time_search(values, requests, effort_);
    const double each = batch.median() / requests.size();
    const double share = 100 * pairs_in(requests) * search_window / batch.median() / single_peak_;
    Section& section = findings_.add_section(
        "queries", "A batch of queries, each for its best window of 144 points");
    section.add({{"what", "plain loop"}, {"points", points_}, {"queries", 1}}, plain,
                {{"ms-each", 1e3 * plain.median()}});
    section.add({{"what", "engine"}, {"points", points_}, {"queries", requests.size()}}, batch,
                {{"ms-each", 1e3 * each}, {"peak-percent", share}});
    findings_.verdict.push_back(fmt::format(
        "A query in a batch of {} takes {}. That is {} as the plain loop on one core, and {}% of "
        "the single-precision peak.",
        requests.size(), duration_text(each), speed_text(each, plain.median()), figure(share)));
  }

  void seasonal() {
    const std::vector<double> values = made_up_series(points_);
    const Timing direct = time_seasonal_search(values, ScanKind::direct, brief_);
    const Timing cycles = time_seasonal_search(values, ScanKind::cycles, brief_);
    Section& section = findings_.add_section(
        "seasonal", "The analog members of one hourly forecast and its trials, with their fits");
    for (const auto& [what, timing] :
         {std::pair("direct scan", direct), std::pair("cycle scan", cycles)})
      section.add({{"what", what}, {"points", points_}, {"queries", 2 * origins_in_forecast}},
                  timing);
    findings_.verdict.push_back(
        fmt::format("With the cycle scan, the analog members of one forecast take {}: {} as with "
                    "the direct scan.",
                    duration_text(cycles.median()), speed_text(cycles.median(), direct.median())));
  }

  void origins() {
    const auto requests = origins_before(origin_points_, origin_points_, 1, search_shape);
    const Timing timing = time_search(made_up_series(origin_points_), requests, effort_);
    const double rate = pairs_in(requests) / timing.median();
    // Two multiply-adds advance a pair's covariance, and a third compares it.
    const double share = 100 * 3 * rate / double_peak_;
    findings_.add_section("origins", "The best window of every origin")
        .add({{"what", "engine"}, {"points", origin_points_}, {"queries", requests.size()}}, timing,
             {{"gpairs-per-s", 1e-9 * rate}, {"peak-percent", share}});
    findings_.verdict.push_back(fmt::format(
        "Every origin of {} points takes {}: {} billion pairs a second, {}% of the "
        "double-precision peak.",
        origin_points_, duration_text(timing.median()), figure(1e-9 * rate), figure(share)));
  }

  void fits() {
    constexpr int points = 50'000;
    const FitTiming fits = time_fits(made_up_series(points), fits_, effort_);
    const double seconds = fits.timing.median();
    const double share = 100 * fits.multiply_adds / seconds / double_peak_;
    findings_.add_section("fits", "Hourly fits of the analog members, with their searches")
        .add({{"what", "engine"}, {"points", points}, {"queries", fits_}}, fits.timing,
             {{"ms-each", 1e3 * seconds / fits_}, {"peak-percent", share}});
    findings_.verdict.push_back(
        fmt::format("Analog members make {} fits a second, at {}% of the double-precision peak.",
                    figure(fits_ / seconds), figure(share)));
  }

  void kernels() {
    const int count = chosen(0, 2, 256);
    const std::vector<KernelTiming> all = time_model_kernels(count, brief_);
    double total = 0;
    for (const KernelTiming& kernel : all) total += kernel.timing.median();
    Section& section = findings_.add_section(
        "kernels", "The default model's kernels, on hourly series with a factor");
    const auto peak_share = [&](const KernelTiming& kernel) {
      const double peak = kernel.format == FloatFormat::float32 ? single_peak_ : double_peak_;
      return kernel.operations > 0 ? 100 * kernel.operations / kernel.timing.median() / peak : NAN;
    };
    for (const KernelTiming& kernel : all) {
      section.add({{"what", kernel.label}, {"points", model_points}, {"queries", count}},
                  kernel.timing,
                  {{"time-percent", 100 * kernel.timing.median() / total},
                   {"peak-percent", peak_share(kernel)}});
    }
    findings_.verdict.push_back(
        fmt::format("The default model's slowest kernel is {}, with {}% of the time.",
                    all.front().label, figure(100 * all.front().timing.median() / total)));
  }

  void hard() {
    Section& section =
        findings_.add_section("hard", "Hard data, beside ordinary data of the same size");
    const int points = std::max(points_ / chosen(0, 4, 1), least_search_points);
    const int origin_points = std::max(origin_points_ / chosen(0, 2, 1), least_search_points);
    const double slowest = std::max(
        time_hard_data("queries", points,
                       origins_before(points, std::min(queries_, 300), 3, search_shape), section),
        time_hard_data("origins", origin_points,
                       origins_before(origin_points, origin_points, 1, search_shape), section));
    findings_.verdict.push_back(
        fmt::format("The hardest data takes {} times as long as ordinary data.", figure(slowest)));
  }

  /// Run on a CPU build and a GPU build, this shows where the GPU starts to pay.
  void sizes() {
    Section& section =
        findings_.add_section("sizes", "One hourly forecast with its intervals, upload included");
    for (const int points : {1'000, 10'000, 100'000, 1'000'000}) {
      if (points > points_) break;
      const std::vector<double> values = made_up_series(points);
      const Series series{.values = values, .periods = std::vector{24, 168}};
      const std::vector<double> expected = forecast(series).values;
      std::vector<double> found;
      const TimedWork trial{[&] { found = forecast(series).values; },
                            [&] { return std::exchange(found, {}) == expected; }};
      section.add({{"what", "forecast"}, {"points", points}}, measure("A forecast", trial, brief_));
    }
  }

 private:
  static int chosen(int asked, int for_cpu, int for_gpu) {
    return asked > 0 ? asked : device::describe().is_gpu ? for_gpu : for_cpu;
  }

  /// Returns the largest slowdown.
  double time_hard_data(const char* what, int points, const std::vector<Request>& requests,
                        Section& section) const {
    double ordinary = 0;
    double slowest = 0;
    for (const NamedSeries& series : hard_series(points)) {
      const Timing timing = time_search(series.values, requests, brief_);
      if (ordinary == 0) ordinary = timing.median();
      slowest = std::max(slowest, timing.median() / ordinary);
      section.add(
          {{"what", what}, {"data", series.name}, {"points", points}, {"queries", requests.size()}},
          timing, {{"times-ordinary", timing.median() / ordinary}});
    }
    return slowest;
  }

  int points_;
  int queries_;
  int origin_points_;
  int fits_;
  TimingBudget effort_;
  TimingBudget brief_;
  double single_peak_;
  double double_peak_;
  Findings& findings_;
};

}  // namespace

Findings run_search(const SearchOptions& options, int repeats) {
  Findings findings{"How fast are the search and the fits on this machine?"};
  SearchParts parts(options, repeats, findings);
  constexpr std::array steps{&SearchParts::queries, &SearchParts::seasonal, &SearchParts::origins,
                             &SearchParts::fits,    &SearchParts::kernels,  &SearchParts::hard,
                             &SearchParts::sizes};
  static_assert(steps.size() == search_parts.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (std::count(options.parts.begin(), options.parts.end(), search_parts[i]) > 0)
      (parts.*steps[i])();
  }
  return findings;
}

}  // namespace emmsp::bench
