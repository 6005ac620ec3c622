#include "search/scan_cost.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analog/rerank.hpp"
#include "search/cycle_scan.hpp"
#include "search/diagonal_scan.hpp"
#include "search/diagonal_sweep.hpp"
#include "search/nested_scan.hpp"
#include "search/tile_frames.hpp"

namespace emmsp::search {
namespace {

namespace cost = device::tiles::cost;

double exact_cost(const Request& request) { return request.window + cost::exact_overhead; }

double candidates_of(const Request& request) { return analog::Candidates(request).count; }

bool needs_all_scores(const Work& work) {
  return analog::Reranker::applies_to(work.chunk, work.series[work.requests.front().series]);
}

double row_count(const Work& work) {
  return work.requests.back().origin - work.requests.front().origin + 1;
}

double mean_candidates(const Work& work) {
  return (candidates_of(work.requests.front()) + candidates_of(work.requests.back())) / 2;
}

/// The longest stride that reaches every origin of a run. Its trials may lie between its origins.
int common_stride(const Work& work) {
  int stride = 0;
  for (int i = 1; i < work.size() && stride != 1; ++i)
    stride = std::gcd(stride, work.requests[i].origin - work.requests[i - 1].origin);
  return std::max(stride, 1);
}

}  // namespace

double direct_cost(const Work& work) {
  const Request& middle = work.requests[work.size() / 2];
  return work.size() * mean_candidates(work) * exact_cost(middle);
}

double tiled_cost(const Work& work) {
  const Request& last = work.requests.back();
  if (last.step != 1 || needs_all_scores(work)) return device::infinity;
  const double scanning = (mean_candidates(work) + tile_windows) *
                          (taps_for(last.window) * cost::tiled_tap + cost::tiled_overhead);
  const double deciding = (2 + group_windows * last.neighbors) * exact_cost(last);
  return 6 * cost::launch + last.origin * exact_cost(last) + work.size() * (scanning + deciding);
}

double cycle_cost(const Work& work) {
  const Request& last = work.requests.back();
  if (!CycleScan::can_serve(last) || needs_all_scores(work)) return device::infinity;
  // Origins share a sheet if they are whole cycles apart, and products if their windows overlap.
  const int stride = common_stride(work);
  const int phases = last.step / std::gcd(stride, last.step);
  const int sheets = std::min(work.size(), phases);
  const double fresh_values = std::min(1.0 * stride * phases, 1.0 * last.window);
  const double products = sheets * last.window + (work.size() - sheets) * fresh_values;
  const double of_pair = 3.0 * last.window / last.step * cost::tiled_tap + cost::nomination;
  const double scanning = (mean_candidates(work) + cycle_tile_windows) *
                          (2 * products * cost::tiled_tap + work.size() * of_pair);
  const double deciding = work.size() * (2 + 1.2 * last.neighbors) * exact_cost(last);
  const double tabulating = cost::tabulating * CycleScan::cells_made(work, sheets);
  // Neighbouring runs share their launches.
  return cost::launch / 4 + tabulating + scanning + deciding;
}

double diagonal_cost(const Work& work) {
  if (!DiagonalScan::can_serve(work)) return device::infinity;
  const Request& last = work.requests.back();
  const double width = band_width(last.step);
  const double rounds = 1 + std::log2(1 + candidates_of(last) / width);
  const double pair = last.step == 1 ? cost::diagonal_pair : cost::strided_pair;
  const double sweeping = row_count(work) * (mean_candidates(work) + width) * pair;
  const double exact_scores = 1.5 * last.origin + (20 + 2 * rounds) * work.size();
  return (5 + 4 * rounds) * cost::launch + sweeping + exact_scores * exact_cost(last);
}

double cliff_cost(const Work& work) {
  // Every diagonal that passes through a cliff's window computes one covariance directly. About one
  // diagonal does so for every `step` rows.
  const Request& last = work.requests.back();
  return row_count(work) / last.step * exact_cost(last) * cost::reseed_tap;
}

double nested_cost(const Work& work) {
  const Request& longest = work.requests.back();
  if (longest.window > longest_nested_window || needs_all_scores(work)) return device::infinity;
  const double scanning =
      mean_candidates(work) * (longest.window + work.size() * cost::exact_overhead);
  return scanning + work.size() * (2 + longest.neighbors) * exact_cost(longest);
}

}  // namespace emmsp::search
