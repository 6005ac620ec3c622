#include "search/nested_scan.hpp"

#include <algorithm>

#include "device/capacity.hpp"
#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"

namespace emmsp::search {
namespace {

using device::Team;

/// Writes each query's offset and norm.
struct MeasureQueries {
  analog::Chunk chunk;
  int first_request;
  device::Array<double> moments;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Request request = chunk.requests(first_request + i);
    const device::Window query = analog::window_at(chunk.series(request.series).values, request, 0);
    moments(2 * i) = query.offset;
    moments(2 * i + 1) = device::norm_of(query);
  }
};

struct ScanNests {
  static constexpr device::TeamNeeds needs{.threads = device::tiles::decision_team};

  analog::Chunk chunk;
  int first_request;
  Ranking ranking;
  device::Array<int> nests;  ///< The first request of each run of growing windows, then the end.
  device::Array<double> query_moments;
  Summaries summaries;
  int parts;

  KOKKOS_FUNCTION void operator()(const Team& team, int item) const {
    const int nest = item / parts;
    const int count = analog::Candidates(chunk.requests(first_request + nests(nest))).count;
    const int part_length = device::divide_up(count, parts);
    const int begin = item % parts * part_length;
    device::for_each(team, device::smaller(part_length, count - begin),
                     [&](int i) { scan(nests(nest), nests(nest + 1), begin + i); });
  }

  /// Scores the candidate at `index` for the requests in [begin, end).
  KOKKOS_FUNCTION void scan(int begin, int end, int index) const {
    Request request = chunk.requests(first_request + begin);
    const device::StoredSeries series = chunk.series(request.series);
    const analog::Candidates shortest(request);
    const int lag = shortest.lag(index);
    const double query_anchor = series.values[request.origin - 1];
    const double anchor = series.values[request.origin - 1 - lag];
    device::Sums<double, 3> total;  // Of the window's values, their squares, and cross products.
    int summed = 0;
    for (int i = begin; i < end; ++i) {
      request.window = chunk.requests(first_request + i).window;
      const int start = analog::start_of(request, lag);
      if (start < 0) return;
      const auto added = device::ordered_sums<3>(request.window - summed, [&](int k, auto& sum) {
        const auto value = load_like(sum, series.values + start + k) - anchor;
        sum.of[0] += value;
        sum.of[1] += value * value;
        sum.of[2] += value * (load_like(sum, series.values + start + lag + k) - query_anchor);
      });
      for (int k = 0; k < 3; ++k) total.of[k] += added.of[k];
      summed = request.window;

      const double squares = total.of[1] - total.of[0] * total.of[0] / request.window;
      const double norms = device::norm_from(squares) * query_moments(2 * i + 1);
      const double cross = total.of[2] - total.of[0] * query_moments(2 * i);
      const double r =
          norms > 0 && !analog::mostly_filled(series, start, request) ? cross / norms : 0;
      const auto score = static_cast<float>(ranking == Ranking::by_magnitude ? std::fabs(r) : r);
      summaries.words_of(i)[start / request.step] = summarize(within_levels(score), 1U);
    }
  }
};

}  // namespace

void NestedScan::search(const Work& work, Selector& selector) {
  for (int begin = 0; begin < work.size();) {
    int end = begin;
    int most_candidates = 1;
    for (; end < work.size(); ++end) {
      const int most = std::max(most_candidates, analog::Candidates(work.requests[end]).count);
      const std::size_t bytes = sizeof(std::uint32_t) * most * (end + 1 - begin);
      if (end > begin && bytes > work.chunk_bytes) break;
      most_candidates = most;
    }
    search_chunk(work.part(begin, end - begin), most_candidates, selector);
    begin = end;
  }
}

void NestedScan::search_chunk(const Work& work, int most_candidates, Selector& selector) {
  std::vector<int> nests{0};
  for (int i = 1; i < work.size(); ++i) {
    if (!extends(work.requests[i - 1], work.requests[i])) nests.push_back(i);
  }
  const int nest_count = static_cast<int>(nests.size());
  nests.push_back(work.size());

  const auto moments = query_moments_.take(2 * work.requests.size());
  Kokkos::parallel_for("emmsp::search::measure_queries", device::Range(0, work.size()),
                       MeasureQueries{work.chunk, work.first, moments});

  Summaries summaries;
  summaries.groups_per_request = most_candidates;
  summaries.words = words_.take(work.requests.size() * most_candidates);
  const int parts = device::parts_for(nest_count, most_candidates, ScanNests::needs.threads);
  device::launch_teams("emmsp::search::nested_scan", nest_count * parts,
                       ScanNests{work.chunk, work.first, work.ranking, nests_.copy_of(nests),
                                 moments, summaries, parts});
  selector.decide(work, summaries);
}

}  // namespace emmsp::search
