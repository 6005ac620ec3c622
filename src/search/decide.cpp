#include "search/decide.hpp"

#include "device/capacity.hpp"
#include "device/launch.hpp"
#include "device/tiles.hpp"

namespace emmsp::search {
namespace {

using device::Team;

constexpr int decision_team = device::tiles::decision_team;

struct ScoreNominees {
  static constexpr device::TeamNeeds needs{.threads = decision_team, .teams_per_multiprocessor = 3};

  Shortlists shortlists;
  int parts;  ///< The teams that share a list.

  KOKKOS_FUNCTION void operator()(const Team& team, int item) const {
    const int index = item / parts;
    const int length = shortlists.length_of(index);
    const int part_length = device::round_up(device::divide_up(length, parts), team.team_size());
    const int begin = item % parts * part_length;
    if (begin + team.team_rank() >= length) return;

    const Shortlist list = shortlists.lists(index);
    const Request request = shortlists.chunk.requests(list.request);
    const analog::Candidates candidates(request);
    const Query query(shortlists.chunk.series(request.series), request, shortlists.ranking);
    const auto score_from = [&](int first, auto& scores) {
      constexpr int count = sizeof(scores) / sizeof(double);
      int lags[count];
      for (int i = 0; i < count; ++i) lags[i] = shortlists.lag_of(list, candidates, first + i);
      query.score<count>(lags, scores);
      for (int i = 0; i < count; ++i) {
        shortlists.scores(list.first + first + i) = scores[i];
        shortlists.merits(list.first + first + i) = analog::merit_of(scores[i], shortlists.ranking);
      }
    };
    constexpr int at_once = device::tiles::scores_at_once;
    const int own = device::smaller(part_length, length - begin);
    device::for_each(team, own / at_once, [&](int i) {
      double scores[at_once];
      score_from(begin + i * at_once, scores);
    });
    for (int i = own - own % at_once; i < own; ++i) {
      double score[1];
      score_from(begin + i, score);
    }
  }
};

struct ChooseNeighbors {
  static constexpr device::TeamNeeds needs{.threads = decision_team, .teams_per_multiprocessor = 4};

  Shortlists shortlists;

  KOKKOS_FUNCTION void operator()(const Team& team, int index) const {
    const Shortlist list = shortlists.lists(index);
    const Request request = shortlists.chunk.requests(list.request);
    const int length = shortlists.length_of(index);
    const double* merits = shortlists.merits.data() + list.first;

    const device::Extent extent = device::extent_of(team, merits, length);
    const int used = device::smaller(request.neighbors, extent.count);
    const double worst = used > 0 ? device::kth_largest(team, merits, length, extent, used) : 0;
    if (used > 0) keep(team, list, length, used, worst);
    team.team_barrier();
    if (team.team_rank() != 0) return;

    shortlists.chunk.used(list.request) = used;
    if (shortlists.hold_all()) return;
    int& nominated = shortlists.nominated(index);
    if (nominated == length || is_unbeatable(request, used, worst)) nominated = 0;
  }

  /// Writes the `used` best nominees: all whose merit is above `worst`, and the most recent of
  /// those that equal it. Each thread counts its share first, to learn where its output starts.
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
    Neighbor* next = shortlists.chunk.neighbors_of(list.request) +
                     device::sum_before(team, better) + device::smaller(equals_seen, equals_wanted);

    const analog::Candidates candidates(shortlists.chunk.requests(list.request));
    for (int place = share.begin; place < share.end; ++place) {
      const double merit = merits[place];
      if (merit < worst || (merit == worst && equals_seen++ >= equals_wanted)) continue;
      *next++ = {shortlists.lag_of(list, candidates, place), shortlists.scores(list.first + place),
                 analog::weight_of(merit, shortlists.ranking), 0, 0};
    }
  }

  /// Whether every neighbour has the best possible score. The nominees that did not fit in the list
  /// are older, so they could at best tie and lose. On a periodic or straight series nearly every
  /// window ties, and this check saves scoring them all.
  KOKKOS_FUNCTION bool is_unbeatable(const Request& request, int used, double worst) const {
    const Ranking ranking = shortlists.ranking;
    const bool is_flat =
        Query(shortlists.chunk.series(request.series), request, ranking).norm() == 0;
    const double best_score = is_flat ? analog::flat_score(ranking) : 1;
    if (best_score == device::absent) return true;
    return used == request.neighbors && worst == analog::merit_of(best_score, ranking);
  }
};

}  // namespace

void score_nominees(const Shortlists& shortlists, int longest) {
  const int lists = static_cast<int>(shortlists.lists.size());
  const int parts = device::parts_for(lists, longest, decision_team);
  device::launch_teams("emmsp::search::score", lists * parts, ScoreNominees{shortlists, parts});
}

void choose_neighbors(const Shortlists& shortlists) {
  device::launch_teams("emmsp::search::choose", shortlists.lists.size(),
                       ChooseNeighbors{shortlists});
}

}  // namespace emmsp::search
