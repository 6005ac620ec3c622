// emmsp::matches: the past windows behind each series' forecast.
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/limits.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/groups.hpp"
#include "forecast/members/fitter.hpp"
#include "forecast/options.hpp"

namespace emmsp::forecasting {
namespace {

/// Appends the fit's `top` best matches. Those past the ones that the model uses have no weight.
void append_best(const Job& job, const Member& member, const Fit& fit, int top,
                 std::vector<Match>& windows) {
  const std::span<Neighbor> found = fit.matches;
  const bool is_classic = !job.recipe.is_automatic();
  std::stable_sort(found.begin(), found.end(), [&](const Neighbor& a, const Neighbor& b) {
    return is_classic ? std::abs(a.r) > std::abs(b.r) : a.r > b.r;
  });
  const int count = static_cast<int>(found.size());
  const int used = std::min(job.recipe.neighbors(), count);
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  for (int rank = 1; rank <= std::min(top, count); ++rank) {
    const Neighbor& neighbor = found[rank - 1];
    const std::size_t end = job.end - neighbor.lag;
    Match match{std::string(member.name),
                rank,
                end - fit.window,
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

void match_member(std::span<const Job> jobs, const Member& member, Fitter& fitter,
                  std::vector<Matches>& results) {
  std::vector<Row> rows;
  for (int j = 0; j < std::ssize(jobs); ++j) {
    const int n = jobs[j].data.size();
    if (jobs[j].recipe.can_fit(n) && member.votes(jobs[j].recipe, n) > 0) rows.push_back({j, n});
  }
  member.forecast(fitter, rows, [&](std::size_t i, const Fit& fit) {
    const Job& job = jobs[rows[i].job];
    append_best(job, member, fit, fitter.matches_wanted(), results[job.series].windows);
  });
}

std::vector<Matches> match_all(std::span<const Series> series, const Options& options, int top) {
  std::vector<Matches> results(series.size());
  const Workers workers(true);
  const auto prepare = [&](Job& job) { prepare_forecast(job, options); };
  const auto run = [&](std::span<Job> jobs, const Progress&) {
    Fitter fitter(jobs, workers, top);
    for (const Member* member : members_of(jobs.front().recipe)) {
      match_member(jobs, *member, fitter, results);
    }
    for (Job& job : jobs) {
      Matches& result = results[job.series];
      result.origin = job.end;
      if (result.windows.empty()) note_stand_in(job, job.notes_for(options));
      job.hand_over(result);
    }
  };
  run_in_groups(Inputs(series), options, workers, {prepare, fail_into(results), run});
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
