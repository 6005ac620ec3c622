// The candidates that get an exact score, for some of a chunk's requests.
#pragma once

#include <cstdint>

#include "analog/chunk.hpp"
#include "search/score.hpp"

namespace emmsp::search {

using Shortlist = analog::CandidateList;

struct Shortlists {
  analog::Chunk chunk;
  Ranking ranking = Ranking::by_magnitude;
  device::Array<Shortlist> lists;
  /// How many candidates each request nominated; a list holds the most recent that fit. Empty if
  /// the lists hold all candidates.
  device::Array<int> nominated;
  device::Array<int> lags;  ///< Ascending. Empty if the lists hold all candidates.
  device::Array<double> scores;
  device::Array<double> merits;  ///< What the nominees are ranked by.

  KOKKOS_FUNCTION bool hold_all() const { return nominated.size() == 0; }

  KOKKOS_FUNCTION int length_of(int list) const {
    const int capacity = lists(list).capacity;
    return hold_all() ? capacity : device::smaller(capacity, nominated(list));
  }

  KOKKOS_FUNCTION int lag_of(const Shortlist& list, const analog::Candidates& candidates,
                             int place) const {
    return hold_all() ? candidates.lag(place) : lags(list.first + place);
  }
};

}  // namespace emmsp::search
