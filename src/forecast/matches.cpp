// emmsp::matches: the past windows behind each series' forecast.
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/limits.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/fitter.hpp"
#include "forecast/job.hpp"
#include "forecast/options.hpp"

namespace emmsp::forecasting {
namespace {

const char* member_name(Member member, Model model) {
  if (member == Member::only) return model == Model::classic ? "classic" : "window";
  if (member == Member::adjusted) return "adjusted";
  return member == Member::short_window ? "short" : "long";
}

/// Appends the `top` best of `found`. The classic model forecasts from the first request.neighbors.
void append_best(const Job& job, Member member, const Request& request, std::span<Neighbor> found,
                 int top, std::vector<Match>& windows) {
  const bool is_classic = !job.recipe.is_automatic();
  std::stable_sort(found.begin(), found.end(), [&](const Neighbor& a, const Neighbor& b) {
    return is_classic ? std::abs(a.r) > std::abs(b.r) : a.r > b.r;
  });
  const int count = static_cast<int>(found.size());
  const int used = std::min(request.neighbors, count);
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  for (int rank = 1; rank <= std::min(top, count); ++rank) {
    const Neighbor& neighbor = found[rank - 1];
    const std::size_t end = job.origins.front() - neighbor.lag;
    Match match{member_name(member, job.recipe.model()),
                rank,
                end - request.window,
                end,
                neighbor.r,
                neighbor.weight,
                none,
                none};
    if (is_classic) {
      match.weight = rank <= used ? 1.0 / used : 0;
      match.slope = neighbor.slope;
      match.intercept = neighbor.intercept / job.data.scale;
    }
    windows.push_back(std::move(match));
  }
}

void match_member(std::span<const Job> jobs, Member member, int top, Fitter& fitter,
                  std::vector<Matches>& results) {
  std::vector<Request> requests;
  for (int j = 0; j < std::ssize(jobs); ++j) {
    const int n = jobs[j].data.size();
    if (!jobs[j].recipe.can_fit(n)) continue;
    if (const auto part = jobs[j].recipe.member(member, j, n)) requests.push_back(part->request);
  }
  // The classic model's runners-up are listed too, with no weight.
  std::vector<Request> widened = requests;
  if (!jobs.front().recipe.is_automatic()) {
    for (Request& request : widened) request.neighbors = std::max(request.neighbors, top);
  }
  fitter.run(member, widened, [&](std::size_t i, const Fit& fit) {
    const Job& job = jobs[requests[i].series];
    append_best(job, member, requests[i], fit.matches, top, results[job.series].windows);
  });
}

std::vector<Matches> match_all(std::span<const Series> series, const Options& options, int top) {
  std::vector<Matches> results(series.size());
  const Workers workers(true);
  const auto prepare = [&](std::size_t i) { return forecast_job(series[i], options, results[i]); };
  const auto run = [&](std::vector<Job>& jobs, const Progress&) {
    Fitter fitter(jobs, workers, Fitter::Want::matches);
    for (const Member member : all_members) match_member(jobs, member, top, fitter, results);
    for (const Job& job : jobs) {
      Matches& result = results[job.series];
      result.origin = job.origins.front();
      if (result.windows.empty()) note_stand_in(job, Notes(series[job.series], result));
    }
  };
  run_in_groups(series, options, workers, {prepare, fail_into(results), run});
  return results;
}

}  // namespace
}  // namespace emmsp::forecasting

std::vector<emmsp::Matches> emmsp::matches(std::span<const Series> series, const Options& options,
                                           int top) {
  validate(options);
  forecasting::require_within("the number of matches", top, 1, limits::neighbors);
  if (!forecasting::uses_kernels(options.model)) {
    throw Error(Error::Kind::usage, "the naive models match no windows: use auto or classic");
  }
  return forecasting::match_all(series, options, top);
}
