#pragma once

#include <cstddef>
#include <span>

#include "analog/chunk.hpp"
#include "search/score.hpp"

namespace emmsp::search {

/// Consecutive requests of a chunk, as the host sees them.
struct Work {
  const analog::Chunk& chunk;
  std::span<const device::StoredSeries> series;  ///< All of the chunk's.
  std::span<const Request> requests;             ///< The chunk's, from `first` on.
  int first;
  Ranking ranking;
  std::size_t chunk_bytes;

  [[nodiscard]] int size() const { return static_cast<int>(requests.size()); }

  [[nodiscard]] Work part(int begin, int count) const {
    return {chunk, series, requests.subspan(begin, count), first + begin, ranking, chunk_bytes};
  }

  /// How many values the latest request knows.
  [[nodiscard]] int last_origin() const {
    int origin = 0;
    for (const Request& request : requests) origin = device::larger(origin, request.origin);
    return origin;
  }
};

}  // namespace emmsp::search
