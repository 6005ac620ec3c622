#include "search/nominate.hpp"

#include "device/launch.hpp"
#include "device/order_statistics.hpp"
#include "device/tiles.hpp"

namespace emmsp::search {
namespace {

using device::Team;
using Floats = device::Lanes<float>;
constexpr int lanes = device::lane_count<float>;

template <int threads>
struct Nominate {
  static constexpr device::TeamNeeds needs{
      .threads = threads, .teams_per_multiprocessor = device::tiles::nomination_team / threads};

  Summaries summaries;
  int first_request;
  Shortlists shortlists;

  KOKKOS_FUNCTION void operator()(const Team& team, int item) const {
    const Shortlist list = shortlists.lists(item);
    const Request request = shortlists.chunk.requests(list.request);
    const analog::Candidates candidates(request);
    const std::uint32_t* words = summaries.words_of(list.request - first_request);
    const float bar = bar_to_clear(team, list, words, candidates.count, request.neighbors);

    // Each thread counts its share, learns how many come before, and then lists them.
    const auto share =
        device::share_of(team, device::divide_up(candidates.count, summaries.group_size));
    int own = 0;
    for_each_nominee(words, candidates.count, share, bar, [&](int /*index*/) { ++own; });
    int place = device::sum_before(team, own);
    if (team.team_rank() == team.team_size() - 1) shortlists.nominated(item) = place + own;
    if (own == 0 || place >= list.capacity) return;
    for_each_nominee(words, candidates.count, share, bar, [&](int index) {
      if (place < list.capacity) shortlists.lags(list.first + place++) = candidates.lag(index);
    });
  }

  /// A score that at least `wanted` candidates are sure to reach, so that no lower one can win. The
  /// groups are dealt into buckets. Each bucket's best score, less its error, is reached by one
  /// candidate of its own, so the `wanted`-th largest of those is such a score.
  KOKKOS_FUNCTION float bar_to_clear(const Team& team, const Shortlist& list,
                                     const std::uint32_t* words, int candidates, int wanted) const {
    // The last group may hold windows that are too recent for this request.
    const int groups = candidates / summaries.group_size;
    const int at_once = team.team_size() * lanes;
    const int vectors = device::smaller(device::smaller(groups, list.capacity),
                                        device::larger(at_once, 4 * wanted - 3)) /
                        lanes;
    const int buckets = vectors * lanes;
    if (buckets < wanted) return no_bar;
    double* assured = shortlists.merits.data() + list.first;
    device::for_each(team, vectors, [&](int vector) {
      Floats best = device::splat(+no_bar);
      for (int group = vector * lanes; group + lanes <= groups; group += buckets) {
        best = device::larger(best, levels_of(words + group) - summaries.error_of<Floats>(group));
      }
      for (int i = 0; i < lanes; ++i) assured[vector * lanes + i] = device::lane(best, i);
    });
    team.team_barrier();
    const auto extent = device::extent_of(team, assured, buckets);
    const auto bar =
        static_cast<float>(device::kth_largest(team, assured, buckets, extent, wanted));
    // Scans give 0 to windows that may not be used, so only a positive bar proves that there are
    // enough real candidates.
    return bar > 0 ? bar : +no_bar;
  }

  /// Visits by index, most recent first. `share` counts groups from the most recent.
  template <class Visit>
  KOKKOS_FUNCTION void for_each_nominee(const std::uint32_t* words, int candidates,
                                        device::Share share, float bar, const Visit& visit) const {
    const int size = summaries.group_size;
    const int last_group = device::divide_up(candidates, size) - 1;
    for (int group = last_group - share.begin; group > last_group - share.end; --group) {
      // Most vectors of groups hold no nominee.
      if (const int first = group + 1 - lanes;
          lanes > 1 && first % lanes == 0 && first > last_group - share.end) {
        const Floats most = levels_of(words + first) + summaries.error_of<Floats>(first);
        if (device::largest_lane<float>(most) < bar) {
          group = first;
          continue;
        }
      }
      const float at_most = level_of(words[group]) + summaries.error_of(group);
      if (at_most < bar) continue;
      const std::uint32_t possible =
          at_most - summaries.closeness < bar ? words[group] : +close_bits;
      for (int member = size - 1; member >= 0; --member) {
        const int index = candidates - 1 - (group * size + member);
        if (index >= 0 && (possible >> member & 1U) != 0) visit(index);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Floats levels_of(const std::uint32_t* words) {
    return device::lanes_from<float>([&](int i) { return level_of(words[i]); });
  }

  static constexpr float no_bar = -8;
};

}  // namespace

void nominate(const Summaries& summaries, int first_request, const Shortlists& shortlists) {
  const char* label = "emmsp::search::nominate";
  if (summaries.groups_per_request <= device::tiles::most_short_summaries) {
    device::launch_teams(
        label, shortlists.lists.size(),
        Nominate<device::tiles::short_nomination_team>{summaries, first_request, shortlists});
  } else {
    device::launch_teams(
        label, shortlists.lists.size(),
        Nominate<device::tiles::nomination_team>{summaries, first_request, shortlists});
  }
}

}  // namespace emmsp::search
