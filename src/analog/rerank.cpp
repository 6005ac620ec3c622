#include "analog/rerank.hpp"

#include "analog/factor_span.hpp"
#include "analog/parameters.hpp"
#include "device/launch.hpp"
#include "device/order_statistics.hpp"
#include "device/tiles.hpp"

namespace emmsp::analog {
namespace {

using device::Team;

/// One request's candidates. Those whose merit is `absent` may not be used, and are left out.
struct CandidateMerits {
  Request request;
  Candidates candidates;
  const double* merits;

  KOKKOS_FUNCTION bool counts(int index) const { return merits[index] != device::absent; }
};

KOKKOS_FUNCTION double range_of(const Team& team, const double* values, int count) {
  constexpr int width = device::lane_count<double>;
  device::Lanes<double> lows = device::splat(values[0]);
  device::Lanes<double> highs = lows;
  const auto see = [&](const device::Lanes<double>& some) {
    lows = device::smaller(lows, some);
    highs = device::larger(highs, some);
  };
  device::for_each(team, count / width, [&](int i) { see(device::load(values + i * width)); });
  for (int i = count - count % width; i < count; ++i) see(device::splat(values[i]));
  return device::team_max(team, device::largest_lane<double>(highs)) +
         device::team_max(team, device::largest_lane<double>(-lows));
}

/// Writes each candidate's squared distance from the query in one factor, and returns that factor's
/// scale: the deviation of its shape among the query and the candidates.
KOKKOS_FUNCTION double compare_factor(const Team& team, const CandidateMerits ranked,
                                      const device::StoredFactor factor, double* distances) {
  const FactorSpan query = FactorSpan::at(factor, ranked.request, 0);
  double shape_distances = 0;
  double mean_gaps = 0;
  int rows = 0;
  device::for_each(team, ranked.candidates.count, [&](int index) {
    if (!ranked.counts(index)) return;
    const FactorSpan past = FactorSpan::at(factor, ranked.request, ranked.candidates.lag(index));
    const double mean_gap = past.mean - query.mean;
    const auto shape = device::ordered_sums<1>(query.length, [&](int i, auto& sum) {
      const auto gap =
          load_like(sum, past.around + i) - load_like(sum, query.around + i) - mean_gap;
      sum.of[0] += gap * gap;
    });
    distances[index] = shape.of[0] + (past.level - query.level) * (past.level - query.level);
    shape_distances += shape.of[0];
    mean_gaps += mean_gap;
    ++rows;
  });
  rows = device::team_sum(team, rows) + 1;
  shape_distances = device::team_sum(team, shape_distances);
  mean_gaps = device::team_sum(team, mean_gaps);

  // The variance is the mean squared distance from the query, less the squared distance between
  // the query and the mean shape.
  double of_mean = 0;
  constexpr int width = device::lane_count<double>;
  constexpr int vectors = device::is_gpu ? 1 : 6;
  device::for_each(team, device::divide_up(query.length, vectors * width), [&](int part) {
    // Vectors past the shape's end start at its last value instead. Their sums are not used.
    const auto first_of = [&](int v) { return (part * vectors + v) * width; };
    const auto read = [&](int v, int lag) {
      const int i = device::smaller(first_of(v), query.length - 1);
      return device::load_first(query.around + i - lag, query.length - i + lag);
    };
    device::Lanes<double> own[vectors];
    device::Lanes<double> gaps[vectors] = {};
    EMMSP_UNROLL
    for (int v = 0; v < vectors; ++v) own[v] = read(v, 0);
    for (int index = 0; index < ranked.candidates.count; ++index) {
      // A weight in place of a branch lets a GPU load several candidates' values at once.
      const double weight = ranked.counts(index) ? 1 : 0;
      EMMSP_UNROLL
      for (int v = 0; v < vectors; ++v)
        gaps[v] += weight * (read(v, ranked.candidates.lag(index)) - own[v]);
    }
    EMMSP_UNROLL
    for (int v = 0; v < vectors; ++v) {
      const auto gap = (gaps[v] - mean_gaps) / static_cast<double>(rows);
      const auto is_inside =
          device::lane_numbers<double>() < static_cast<double>(query.length - first_of(v));
      of_mean += device::sum_of_lanes<double>(is_inside ? gap * gap : device::Lanes<double>{});
    }
  });
  of_mean = device::team_sum(team, of_mean);
  return std::sqrt(device::larger(shape_distances / rows - of_mean, 0.0) / query.length);
}

struct AddFactorDistances {
  static constexpr device::TeamNeeds needs{.threads = device::tiles::decision_team};

  Chunk chunk;
  device::Array<CandidateList> lists;
  device::Array<double> all_merits;
  device::Array<double> work;  ///< Two numbers for each candidate.

  KOKKOS_FUNCTION void operator()(const Team& team, int item) const {
    const CandidateList list = lists(item);
    const Request request = chunk.requests(list.request);
    const device::StoredSeries series = chunk.series(request.series);
    double* merits = all_merits.data() + list.first;
    const int count = list.capacity;
    if (series.factor_count == 0 || device::extent_of(team, merits, count).count == 0) return;

    const CandidateMerits ranked{request, Candidates(request), merits};
    double* in_one = work.data() + 2 * list.first;
    double* in_all = in_one + count;
    device::for_each(team, count,
                     [&](int i) { in_all[i] = ranked.counts(i) ? 0 : +device::absent; });
    int features = 0;
    for (int factor = 0; factor < series.factor_count; ++factor) {
      const double scale = compare_factor(team, ranked, series.factors[factor], in_one);
      const double range =
          range_of(team, series.factors[factor].values, request.origin + request.horizon);
      const double gain = range > 0 && scale > least_factor_variation * range ? 1 / scale : 0;
      if (team.team_rank() == 0) chunk.factor_gains_of(list.request)[factor] = gain;
      if (gain == 0) continue;
      features += FactorSpan::length_for(request) + 1;
      device::for_each(team, count, [&](int i) {
        if (ranked.counts(i)) in_all[i] += in_one[i] * gain * gain;
      });
    }
    if (features == 0) return;
    team.team_barrier();

    // Each kind of distance is divided by its median, so that the two count equally.
    const double usual_distance = -device::median(team, merits, count);
    const double usual_gap = device::median(team, in_all, count) / features + least_factor_distance;
    team.team_barrier();
    device::for_each(team, count, [&](int i) {
      if (!ranked.counts(i)) return;
      // Rounding to single precision turns near ties into exact ones, so that another
      // implementation of the model breaks them the same way.
      const double distance = -merits[i] / usual_distance + in_all[i] / features / usual_gap;
      merits[i] = -static_cast<float>(distance);
    });
  }
};

}  // namespace

void Reranker::rerank(const Chunk& chunk, const device::Array<CandidateList>& lists,
                      const device::Array<double>& merits) {
  if (chunk.most_factors == 0) return;
  device::launch_teams(
      "emmsp::analog::rerank", lists.size(),
      AddFactorDistances{chunk, lists, merits, distances_.take(2 * merits.size())});
}

}  // namespace emmsp::analog
