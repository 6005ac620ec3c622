#include "search/searcher.hpp"

#include <algorithm>

#include "search/scan_cost.hpp"

namespace emmsp::search {
namespace {

/// Whether `next` is `previous` at a later origin.
bool follows(const Request& previous, const Request& next) {
  return next.series == previous.series && next.window == previous.window &&
         next.step == previous.step && next.horizon == previous.horizon &&
         next.neighbors == previous.neighbors && next.origin > previous.origin;
}

/// The requests from `begin` on, for as long as each is `related` to the one before.
template <class Related>
Work run_from(const Work& work, int begin, const Related& related) {
  int end = begin + 1;
  while (end < work.size() && related(work.requests[end - 1], work.requests[end])) ++end;
  return work.part(begin, end - begin);
}

/// Whether to use `scan`, at `cost`, in place of the best so far.
bool prefers(Scan wanted, Scan scan, double cost, double best_cost) {
  return wanted == Scan::cheapest ? cost < best_cost : wanted == scan && cost < device::infinity;
}

Scan scan_for_windows(const Work& run, Scan wanted) {
  return prefers(wanted, Scan::nested, nested_cost(run), direct_cost(run)) ? Scan::nested
                                                                           : Scan::direct;
}

Scan scan_for_origins(const Work& run, Scan wanted) {
  const double direct = direct_cost(run);
  // Most runs of a file of short series end here, before the dearer estimates.
  if (wanted == Scan::cheapest && direct < 6 * device::tiles::cost::launch) return Scan::direct;
  const double tiled = tiled_cost(run);
  if (prefers(wanted, Scan::diagonal, diagonal_cost(run), std::min(direct, tiled)))
    return Scan::diagonal;
  return prefers(wanted, Scan::tiled, tiled, direct) ? Scan::tiled : Scan::direct;
}

}  // namespace

void Searcher::search(const Work& work, Scan wanted) {
  // The direct and nested scans take any mix of requests, so their runs gather into one launch.
  Scan gathering = Scan::direct;
  int gathered_from = 0;
  const auto flush_before = [&](int end) {
    if (end == gathered_from) return;
    const Work gathered = work.part(gathered_from, end - gathered_from);
    if (gathering == Scan::nested) {
      nested_.search(gathered, judge_);
    } else {
      judge_.decide_among_all(gathered);
    }
    gathered_from = end;
  };

  for (int begin = 0; begin < work.size();) {
    const Work windows = run_from(work, begin, extends);
    const bool is_nest = windows.size() > 1 || wanted == Scan::nested;
    const Work run = is_nest ? windows : run_from(work, begin, follows);
    const Scan scan = is_nest ? scan_for_windows(run, wanted) : scan_for_origins(run, wanted);
    if (scan != gathering) flush_before(begin);
    if (scan == Scan::direct || scan == Scan::nested) {
      gathering = scan;
    } else {
      search_origins(run, scan, wanted);
      gathered_from = begin + run.size();
    }
    begin += run.size();
  }
  flush_before(work.size());
}

void Searcher::search_origins(const Work& work, Scan scan, Scan wanted) {
  const double tiled = tiled_cost(work);
  const double direct = direct_cost(work);
  if (scan == Scan::diagonal) {
    const double saved = std::min(tiled, direct) - diagonal_cost(work);
    if (diagonal_.search(work,
                         wanted == Scan::diagonal ? device::infinity : saved / cliff_cost(work)))
      return;
  }
  if (scan == Scan::tiled || tiled < direct) {
    tiled_.search(work, judge_);
  } else {
    judge_.decide_among_all(work);
  }
}

}  // namespace emmsp::search
