#include "search/selector.hpp"

#include <algorithm>

#include "device/host_blocks.hpp"
#include "device/tiles.hpp"
#include "search/decide.hpp"
#include "search/nominate.hpp"

namespace emmsp::search {
namespace {

template <class Capacity>
std::vector<Shortlist> lists_for(const Work& work, const Capacity& capacity) {
  std::vector<Shortlist> lists(work.size());
  device::each_on_host("emmsp::search::measure_lists", lists.size(), [&](std::size_t i) {
    lists[i] = {work.first + static_cast<int>(i), capacity(work.requests[i]), 0};
  });
  return lists;
}

}  // namespace

void Selector::decide_among_all(const Work& work) {
  auto lists =
      lists_for(work, [](const Request& request) { return analog::Candidates(request).count; });
  decide_lists(work, nullptr, lists);
}

void Selector::decide(const Work& work, const Summaries& summaries) {
  // Ordinary data nominates little more than one group of windows for each neighbour, so the lists
  // start at about twice that. Data with many ties overflows them. If the nominees that were left
  // out could matter, the request is done again with a list that is long enough.
  auto lists = lists_for(work, [&](const Request& request) {
    const int usual =
        256 + device::tiles::nomination_team + 2 * summaries.group_size * request.neighbors;
    return std::min(usual, analog::Candidates(request).count);
  });
  while (!lists.empty()) lists = decide_lists(work, &summaries, lists);
}

std::vector<Shortlist> Selector::decide_lists(const Work& work, const Summaries* summaries,
                                              std::span<Shortlist> lists) {
  const auto most_places = static_cast<std::int64_t>(work.chunk_bytes / (4 * sizeof(double)));
  std::vector<Shortlist> too_short;
  std::vector<int> needed;
  while (!lists.empty()) {
    std::size_t count = 0;
    std::int64_t places = 0;
    do {
      lists[count].first = places;
      places += lists[count++].capacity;
    } while (count < lists.size() && places + lists[count].capacity <= most_places);

    const Shortlists decided = decide_chunk(work, summaries, lists.first(count));
    if (summaries != nullptr) {
      needed.resize(count);
      device::download(needed.data(), decided.nominated);
      for (std::size_t i = 0; i < count; ++i) {
        if (needed[i] > 0) too_short.push_back({lists[i].request, needed[i], 0});
      }
    }
    lists = lists.subspan(count);
  }
  return too_short;
}

Shortlists Selector::decide_chunk(const Work& work, const Summaries* summaries,
                                  std::span<const Shortlist> lists) {
  const std::size_t places = lists.back().first + lists.back().capacity;
  Shortlists shortlists;
  shortlists.chunk = work.chunk;
  shortlists.ranking = work.ranking;
  shortlists.lists = lists_.mirror_of(lists);
  shortlists.scores = scores_.take(places);
  shortlists.merits = merits_.take(places);
  if (summaries != nullptr) {
    shortlists.nominated = nominated_.take(lists.size());
    shortlists.lags = lags_.take(places);
    nominate(*summaries, work.first, shortlists);
  }

  int longest = 0;
  for (const Shortlist& list : lists) longest = std::max(longest, list.capacity);
  score_nominees(shortlists, longest);
  if (summaries == nullptr) reranker_.rerank(work.chunk, shortlists.lists, shortlists.merits);
  choose_neighbors(shortlists);
  return shortlists;
}

}  // namespace emmsp::search
