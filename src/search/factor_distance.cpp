#include "search/factor_distance.hpp"

#include "device/order_statistics.hpp"
#include "device/tiles.hpp"

namespace emmsp::search {
namespace {

using device::FactorSpan;
using device::Team;

/// One request's candidates, of which those with a merit count.
struct Field {
  Request request;
  device::Candidates candidates;
  const double* merits;

  KOKKOS_FUNCTION bool counts(int index) const { return merits[index] != device::absent; }
};

KOKKOS_FUNCTION double range_of(const Team& team, const double* values, int count) {
  const device::Extent extent = device::extent_of(team, values, count);
  return extent.greatest - extent.least;
}

/// Writes each candidate's squared distance from the query in one factor, and returns that factor's
/// scale: the deviation of its shape among the query and the candidates.
KOKKOS_FUNCTION double compare_factor(const Team& team, const Field& field, const double* factor,
                                      double* distances) {
  const FactorSpan query = FactorSpan::at(factor, field.request, 0);
  double shape_distances = 0;
  double mean_gaps = 0;
  int rows = 0;
  device::for_each(team, field.candidates.count, [&](int index) {
    if (!field.counts(index)) return;
    const FactorSpan past = FactorSpan::at(factor, field.request, field.candidates.lag(index));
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

  // A variance is the mean squared distance from the query, less that of the mean.
  const double of_mean = device::sum_over(team, query.length, [&](int i) {
    double gaps = 0;
    for (int index = 0; index < field.candidates.count; ++index) {
      if (field.counts(index))
        gaps += query.around[i - field.candidates.lag(index)] - query.around[i];
    }
    const double gap = (gaps - mean_gaps) / rows;
    return gap * gap;
  });
  return std::sqrt(device::larger(shape_distances / rows - of_mean, 0.0) / query.length);
}

struct AddFactorDistances {
  Shortlists shortlists;
  device::Array<double> work;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Shortlist list = shortlists.lists(team.league_rank());
    const Request request = shortlists.batch.requests(list.request);
    const device::Series series = shortlists.batch.series(request.series);
    double* merits = shortlists.merits.data() + list.first;
    const int count = list.capacity;
    if (series.factor_count == 0 || device::extent_of(team, merits, count).count == 0) return;

    const Field field{request, device::Candidates(request), merits};
    double* in_one = work.data() + 2 * list.first;
    double* in_all = in_one + count;
    device::for_each(team, count,
                     [&](int i) { in_all[i] = field.counts(i) ? 0 : +device::absent; });
    int features = 0;
    for (int factor = 0; factor < series.factor_count; ++factor) {
      const double scale = compare_factor(team, field, series.factor(factor), in_one);
      const double range = range_of(team, series.factor(factor), request.origin + request.horizon);
      const double gain = range > 0 && scale > 1e-9 * range ? 1 / scale : 0;
      if (team.team_rank() == 0) shortlists.batch.factor_gains_of(list.request)[factor] = gain;
      if (gain == 0) continue;
      features += FactorSpan::length_for(request) + 1;
      device::for_each(team, count, [&](int i) {
        if (field.counts(i)) in_all[i] += in_one[i] * gain * gain;
      });
    }
    if (features == 0) return;
    team.team_barrier();

    const double usual_distance = -device::median(team, merits, count);
    const double usual_gap = device::median(team, in_all, count) / features + 1e-12;
    team.team_barrier();
    device::for_each(team, count, [&](int i) {
      if (!field.counts(i)) return;
      // Single precision makes ties the same in every implementation of the model.
      const double distance = -merits[i] / usual_distance + in_all[i] / features / usual_gap;
      merits[i] = -static_cast<float>(distance);
    });
  }
};

}  // namespace

void add_factor_distances(const Shortlists& shortlists, const device::Array<double>& work) {
  constexpr int team_size = device::tiles::decision_team;
  Kokkos::parallel_for("emmsp::search::factor_distances",
                       device::BoundedTeams<team_size>(shortlists.lists.size(), team_size),
                       AddFactorDistances{shortlists, work});
}

}  // namespace emmsp::search
