#include "search/decide.hpp"

#include "device/capacity.hpp"
#include "device/tiles.hpp"

namespace emmsp::search {
namespace {

using device::Team;

constexpr int decision_team = device::tiles::decision_team;

/// Keeps a perfect match's weight, the reciprocal of its distance, finite.
constexpr double least_distance = 1e-6;

KOKKOS_FUNCTION double merit_of(double score, Ranking ranking) {
  if (score == device::absent) return device::absent;
  return ranking == Ranking::by_magnitude ? std::fabs(score) : -(1 - score + least_distance);
}

struct ScoreNominees {
  Shortlists shortlists;
  int parts;  ///< The teams that share a list.

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int index = team.league_rank() / parts;
    const int length = shortlists.length_of(index);
    const int part_length = device::round_up(device::divide_up(length, parts), team.team_size());
    const int begin = team.league_rank() % parts * part_length;
    if (begin + team.team_rank() >= length) return;

    const Shortlist list = shortlists.lists(index);
    const Request request = shortlists.batch.requests(list.request);
    const device::Candidates candidates(request);
    const Query query(shortlists.batch.series(request.series), request, shortlists.ranking);
    device::for_each(team, device::smaller(part_length, length - begin), [&](int i) {
      const int place = begin + i;
      const double score = query.score(shortlists.lag_of(list, candidates, place));
      shortlists.scores(list.first + place) = score;
      shortlists.merits(list.first + place) = merit_of(score, shortlists.ranking);
    });
  }
};

struct ChooseNeighbors {
  Shortlists shortlists;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int index = team.league_rank();
    const Shortlist list = shortlists.lists(index);
    const Request request = shortlists.batch.requests(list.request);
    const int length = shortlists.length_of(index);
    const double* merits = shortlists.merits.data() + list.first;

    const device::Extent extent = device::extent_of(team, merits, length);
    const int used = device::smaller(request.neighbors, extent.count);
    const double worst = used > 0 ? device::kth_largest(team, merits, length, extent, used) : 0;
    if (used > 0) keep(team, list, length, used, worst);
    team.team_barrier();
    if (team.team_rank() != 0) return;

    shortlists.batch.used(list.request) = used;
    if (shortlists.hold_all()) return;
    int& nominated = shortlists.nominated(index);
    if (nominated == length || is_unbeatable(request, used, worst)) nominated = 0;
  }

  /// Keeps the nominees better than `worst`, and the first of those that equal it.
  KOKKOS_FUNCTION void keep(const Team& team, const Shortlist& list, int length, int used,
                            double worst) const {
    const double* merits = shortlists.merits.data() + list.first;
    const device::Share share = device::share_of(team, length);
    int better = 0;
    int equal = 0;
    for (int place = share.begin; place < share.end; ++place) {
      better += merits[place] > worst ? 1 : 0;
      equal += merits[place] == worst ? 1 : 0;
    }
    const int equals_wanted = used - device::team_sum(team, better);
    int equals_seen = device::sum_before(team, equal);
    Neighbor* next = shortlists.batch.neighbors_of(list.request) +
                     device::sum_before(team, better) + device::smaller(equals_seen, equals_wanted);

    const device::Candidates candidates(shortlists.batch.requests(list.request));
    for (int place = share.begin; place < share.end; ++place) {
      const double merit = merits[place];
      if (merit < worst || (merit == worst && equals_seen++ >= equals_wanted)) continue;
      *next++ = {shortlists.lag_of(list, candidates, place), shortlists.scores(list.first + place),
                 shortlists.ranking == Ranking::by_magnitude ? 1 : -1 / merit, 0, 0};
    }
  }

  /// Older windows lose ties, so nothing beats a full set with the best score that is possible.
  /// This is what keeps a periodic or straight series from being scored in full.
  KOKKOS_FUNCTION bool is_unbeatable(const Request& request, int used, double worst) const {
    const Ranking ranking = shortlists.ranking;
    const bool is_flat =
        Query(shortlists.batch.series(request.series), request, ranking).norm() == 0;
    if (is_flat && ranking == Ranking::by_magnitude) return true;
    return used == request.neighbors && worst == merit_of(is_flat ? 0 : 1, ranking);
  }
};

}  // namespace

void score_nominees(const Shortlists& shortlists, int longest) {
  const int lists = static_cast<int>(shortlists.lists.size());
  const int parts = device::parts_for(lists, longest, decision_team);
  Kokkos::parallel_for("emmsp::search::score",
                       device::BoundedTeams<decision_team, 3>(lists * parts, decision_team),
                       ScoreNominees{shortlists, parts});
}

void choose_neighbors(const Shortlists& shortlists) {
  Kokkos::parallel_for("emmsp::search::choose",
                       device::BoundedTeams<decision_team>(shortlists.lists.size(), decision_team),
                       ChooseNeighbors{shortlists});
}

}  // namespace emmsp::search
