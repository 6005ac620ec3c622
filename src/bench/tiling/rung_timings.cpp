#include "bench/tiling/rung_timings.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "bench/tiling/ladder.hpp"
#include "bench/tiling/plain_loop.hpp"
#include "engine/engine.hpp"

namespace emmsp::bench {
namespace {

constexpr std::size_t shipped_rung = rung_names.size() - 1;
constexpr int ladder_horizon = 24;

std::vector<Request> ladder_requests(int points, int queries) {
  std::vector<Request> requests;
  for (int origin = points - queries + 1; origin <= points; ++origin) {
    requests.push_back({.origin = origin, .horizon = ladder_horizon, .window = ladder_window});
  }
  return requests;
}

/// One series and its queries, ready for every rung.
class SearchProblem {
 public:
  SearchProblem(int points, int queries)
      : values_(made_up_series(points)),
        requests_(ladder_requests(points, queries)),
        ladder_(values_, requests_),
        expected_(requests_.size(), unknown) {
    upload(shipped_rung);
    expected_.back() = plain_loop(values_, requests_.back()).lag;
  }

  Timing time_search(std::size_t rung, const TimingBudget& budget) {
    const TimedWork trial{[&] { search(rung); }, [&] { return take_answer(); }};
    return measure(std::string("The rung '") + rung_names[rung] + "'", trial, budget);
  }

  /// The searches that follow check what was copied.
  double time_upload(std::size_t rung, const TimingBudget& budget) {
    return measure("An upload", {[&] { upload(rung); }, [] { return true; }}, budget).median();
  }

  [[nodiscard]] double multiply_adds() const {
    double windows = 0;
    for (const Request& request : requests_) {
      windows += request.origin - request.window - request.horizon + 1;
    }
    return windows * ladder_window;
  }

 private:
  static constexpr int unknown = -1;

  void upload(std::size_t rung) {
    if (rung != shipped_rung) return ladder_.upload();
    const engine::History history{values_, {}, {}};
    engine_.emplace(std::span(&history, 1));
  }

  void search(std::size_t rung) {
    if (rung != shipped_rung) {
      lags_ = ladder_.search(static_cast<Rung>(rung));
      return;
    }
    // Neighbouring origins could share sums along diagonals, but then it would be another search.
    const engine::FitTask task{
        .forecasts = false, .matches = true, .scan = engine::ScanKind::tiled};
    for (const Neighbor& match : engine_->run(requests_, task).matches) lags_.push_back(match.lag);
  }

  /// The plain loop is too slow to answer more than one query. The first rung answers the others,
  /// and the later ones, down to the exact engine, must agree with it.
  bool take_answer() {
    const std::vector<int> lags = std::exchange(lags_, {});
    if (lags.size() != requests_.size()) return false;
    for (std::size_t i = 0; i < lags.size(); ++i) {
      if (expected_[i] == unknown) expected_[i] = lags[i];
      if (lags[i] != expected_[i] && !is_tie(requests_[i], lags[i], expected_[i])) return false;
    }
    return true;
  }

  /// Whether single precision cannot tell two windows apart.
  [[nodiscard]] bool is_tie(const Request& request, int one, int other) const {
    if (std::min(one, other) < request.horizon) return false;
    if (std::max(one, other) > request.origin - request.window) return false;
    return std::abs(std::abs(plain_correlation(values_, request, one)) -
                    std::abs(plain_correlation(values_, request, other))) < 1e-5;
  }

  std::vector<double> values_;
  std::vector<Request> requests_;
  TilingProblem ladder_;
  std::optional<engine::Engine> engine_;
  std::vector<int> expected_;
  std::vector<int> lags_;
};

}  // namespace

double RungTime::kernel() const { return std::max(0.0, call.median() - launch); }

RungTimings time_rungs(int points, int queries, const TimingBudget& budget) {
  SearchProblem problem(points, queries);
  SearchProblem one_window(ladder_window + ladder_horizon, 1);
  const TimingBudget brief{.repeats = budget.repeats, .seconds = 0.02, .may_run_once = false};
  RungTimings result{points, queries, problem.multiply_adds()};
  for (std::size_t rung = 0; rung < rung_names.size(); ++rung) {
    RungTime& time = result.rungs[rung];
    time.copy = problem.time_upload(rung, brief);
    time.launch = one_window.time_search(rung, brief).best();
    time.call = problem.time_search(rung, budget);
  }
  return result;
}

}  // namespace emmsp::bench
