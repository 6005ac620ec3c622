// The scan for seasonal searches, whose step is the period and whose windows are whole periods.
// Neighbouring origins and neighbouring candidates have most of their cycles in common. So a team
// multiplies a tile of recent cycles with a tile of past ones once, into scratch, and each r is
// then a sum along a short diagonal of that product.
#pragma once

#include <vector>

#include "search/cycle_table.hpp"
#include "search/selector.hpp"

namespace emmsp::search {

inline constexpr int cycle_tile_windows = 112;
inline constexpr int most_window_cycles = 16;

/// Some requests of one sheet, whose queries lie within a tile's rows.
struct QueryTile {
  int sheet = 0;
  int begin = 0;  ///< In the list of the requests by sheet.
  int end = 0;
  int first_cycle = 0;
  int cycles = 0;
  int first_team = 0;
};

class CycleScan {
 public:
  /// With shorter cycles, the table would be several times as large as the series.
  static bool can_serve(const Request& request) {
    return request.step >= 4 && request.window % request.step == 0 &&
           request.window / request.step <= most_window_cycles;
  }

  /// Whether the sheets of every phase of such a request might not fit in one chunk.
  static bool outgrows_chunk(const Request& request, int points, std::size_t chunk_bytes);

  /// About how many cells it tabulates for a run of origins that takes `phases` phases in turn.
  static double cells_made(const Work& work, int phases);

  /// Takes any mix of requests that it can serve.
  void search(const Work& work, Selector& selector);

 private:
  struct Schedule {
    std::vector<int> by_sheet;  ///< The requests.
    std::vector<Sheet> sheets;
    std::vector<QueryTile> tiles;
    int teams = 0;
  };

  static Schedule plan_for(const Work& work);
  void search_chunk(const Work& work, int most_candidates, Selector& selector);

  CycleTabulator tabulator_;
  device::Buffer<int> by_sheet_{"emmsp::search::requests_by_sheet"};
  device::Buffer<QueryTile> tiles_{"emmsp::search::query_tiles"};
  device::Buffer<std::uint32_t> words_{"emmsp::search::cycle_summaries"};
};

}  // namespace emmsp::search
