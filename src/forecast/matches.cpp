// emmsp::matches: the past windows behind each series' forecast.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/limits.hpp"
#include "emmsp/emmsp.hpp"
#include "forecast/classic/classic.hpp"
#include "forecast/combine/trials.hpp"
#include "forecast/groups.hpp"
#include "forecast/members/member.hpp"
#include "forecast/series/option_checks.hpp"

namespace emmsp::forecasting {
namespace {

/// Appends the `top` best matches. Those past the ones that the model uses have no weight.
void append_best(const Job& job, std::string_view member, int window, std::span<Neighbor> found,
                 int top, std::vector<Match>& windows) {
  const bool is_classic = job.settings.model() == Model::classic;
  std::stable_sort(found.begin(), found.end(), [&](const Neighbor& a, const Neighbor& b) {
    return is_classic ? std::abs(a.r) > std::abs(b.r) : a.r > b.r;
  });
  const int count = static_cast<int>(found.size());
  const int used = std::min(job.settings.neighbors(), count);
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  for (int rank = 1; rank <= std::min(top, count); ++rank) {
    const Neighbor& neighbor = found[rank - 1];
    const std::size_t end = job.end - neighbor.lag;
    Match match{std::string(member), rank, end - window, end, neighbor.r,
                neighbor.weight,     none, none};
    if (is_classic) {
      match.weight = rank <= used ? 1.0 / used : 0;
      match.slope = neighbor.slope;
      match.intercept = neighbor.intercept / job.data.scale;
    }
    windows.push_back(std::move(match));
  }
}

void match_classic(std::span<const Job> jobs, Fitter& fitter, int top,
                   std::vector<Matches>& results) {
  std::vector<Request> requests;
  for (int j = 0; j < std::ssize(jobs); ++j) {
    if (!jobs[j].settings.can_fit(jobs[j].data.size())) continue;
    requests.push_back(classic_search(jobs[j], j, jobs[j].data.size()));
    requests.back().neighbors =
        std::max(requests.back().neighbors, top);  // Runners-up are listed too.
  }
  fitter.run(requests, {engine::FitKind::affine, false, true}, [&](std::size_t i, const Fit& fit) {
    const Job& job = jobs[requests[i].series];
    append_best(job, "classic", requests[i].window, fit.matches, top, results[job.series].windows);
  });
}

/// `windows` holds each job's window for the member before. One as long would list the same again.
void match_member(std::span<const Job> jobs, const Member& member, Fitter& fitter, int top,
                  std::vector<int>& windows, std::vector<Matches>& results) {
  std::vector<Request> requests;
  for (int j = 0; j < std::ssize(jobs); ++j) {
    const int n = jobs[j].data.size();
    const Target target{j, n, std::max(jobs[j].settings.horizon(), near_horizon(jobs[j], n))};
    if (!member.can_forecast(jobs[j], target)) continue;
    const Request request = member.search(jobs[j], target);
    if (std::exchange(windows[j], request.window) != request.window) requests.push_back(request);
  }
  fitter.run(requests, {engine::FitKind::ridge, false, true}, [&](std::size_t i, const Fit& fit) {
    const Job& job = jobs[requests[i].series];
    append_best(job, member.name, requests[i].window, fit.matches, top,
                results[job.series].windows);
  });
}

void note_no_matches(const Job& job, bool was_searched, const Notes& notes) {
  if (job.settings.needs_windows()) return note_stand_in(job, was_searched, notes);
  notes.add(Note::Kind::fallback,
            Message("the series {}, so its forecast uses no past windows",
                    was_searched ? "is mostly gaps" : "is too short at this horizon"));
}

std::vector<Matches> match_all(std::span<const Series> series, Options options, int top) {
  options.summary.reset();
  options.parts = false;
  std::vector<Matches> results(series.size());
  const Workers workers(true);
  const auto plan = [&](Job& job) { plan_forecast(job, options); };
  const auto run = [&](std::span<Job> jobs, const Progress&) {
    Fitter fitter(jobs, workers);
    std::vector<int> windows(jobs.size());
    const bool is_classic = options.model == Model::classic;
    if (is_classic) match_classic(jobs, fitter, top, results);
    for (const Member* member : is_classic ? MemberList{}.members : members_for(options).members) {
      if (member->search != nullptr) match_member(jobs, *member, fitter, top, windows, results);
    }
    for (std::size_t j = 0; j < jobs.size(); ++j) {
      Job& job = jobs[j];
      Matches& result = results[job.series];
      result.origin = job.end;
      const bool was_searched =
          is_classic ? job.settings.can_fit(job.data.size()) : windows[j] != 0;
      if (result.windows.empty()) note_no_matches(job, was_searched, job.notes_for(options));
      job.hand_over(result);
    }
  };
  run_in_groups(Inputs(series), options, workers, {plan, fail_into(results), run});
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
  if (options.model == Model::structural) {
    throw Error(Error::Kind::usage, "the structural model matches no windows: use auto or classic");
  }
  return forecasting::match_all(series, options, top);
}
