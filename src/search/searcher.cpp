#include "search/searcher.hpp"

#include <algorithm>

#include "device/host_blocks.hpp"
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
bool prefers(ScanKind wanted, ScanKind scan, double cost, double best_cost) {
  return wanted == ScanKind::cheapest ? cost < best_cost
                                      : wanted == scan && cost < device::infinity;
}

ScanKind scan_for_windows(const Work& run, ScanKind wanted) {
  return prefers(wanted, ScanKind::nested, nested_cost(run), direct_cost(run)) ? ScanKind::nested
                                                                               : ScanKind::direct;
}

ScanKind scan_for_origins(const Work& run, ScanKind wanted) {
  const double direct = direct_cost(run);
  // A tiny run costs less than the other scans' kernel launches alone. Returning here spares a file
  // of many short series the time to estimate those scans.
  if (wanted == ScanKind::cheapest && direct < device::tiles::cost::launch) return ScanKind::direct;
  ScanKind best = ScanKind::direct;
  double least = direct;
  for (const auto& [scan, cost] :
       {std::pair(ScanKind::tiled, tiled_cost(run)), std::pair(ScanKind::cycles, cycle_cost(run)),
        std::pair(ScanKind::diagonal, diagonal_cost(run))}) {
    if (!prefers(wanted, scan, cost, least)) continue;
    best = scan;
    least = cost;
  }
  return best;
}

}  // namespace

void Searcher::search(const Work& work, ScanKind wanted) {
  // Short series keep all their windows, so no scan could rule any out.
  const auto keeps_all = [&](std::size_t i) {
    return analog::Candidates(work.requests[i]).count <= work.requests[i].neighbors;
  };
  if (wanted == ScanKind::cheapest &&
      device::all_on_host("emmsp::search::check_lengths", work.size(), keeps_all))
    return selector_.decide_among_all(work);

  // The direct, nested and cycle scans take any mix of requests, so consecutive runs that use the
  // same one are collected and launched together.
  ScanKind gathering = ScanKind::direct;
  int gathered_from = 0;
  const auto flush_before = [&](int end) {
    if (end == gathered_from) return;
    const Work gathered = work.part(gathered_from, end - gathered_from);
    if (gathering == ScanKind::nested) {
      nested_.search(gathered, selector_);
    } else if (gathering == ScanKind::cycles) {
      cycles_.search(gathered, selector_);
    } else {
      selector_.decide_among_all(gathered);
    }
    gathered_from = end;
  };

  for (int begin = 0; begin < work.size();) {
    const Work windows = run_from(work, begin, extends);
    const bool is_nest = windows.size() > 1 || wanted == ScanKind::nested;
    const Work run = is_nest ? windows : run_from(work, begin, follows);
    const ScanKind scan = is_nest ? scan_for_windows(run, wanted) : scan_for_origins(run, wanted);
    if (scan != gathering) flush_before(begin);
    if (scan != ScanKind::tiled && scan != ScanKind::diagonal) {
      gathering = scan;
    } else {
      search_origins(run, scan, wanted);
      gathered_from = begin + run.size();
    }
    begin += run.size();
  }
  flush_before(work.size());
}

void Searcher::search_origins(const Work& work, ScanKind scan, ScanKind wanted) {
  const double tiled = tiled_cost(work);
  const double direct = direct_cost(work);
  if (scan == ScanKind::diagonal) {
    const double saved = std::min(tiled, direct) - diagonal_cost(work);
    if (diagonal_.search(
            work, wanted == ScanKind::diagonal ? device::infinity : saved / cliff_cost(work)))
      return;
  }
  if (scan == ScanKind::tiled || tiled < direct) {
    tiled_.search(work, selector_);
  } else {
    selector_.decide_among_all(work);
  }
}

}  // namespace emmsp::search
