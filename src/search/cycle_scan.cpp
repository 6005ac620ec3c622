#include "search/cycle_scan.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"

namespace emmsp::search {
namespace {

/// A product has a row for each recent cycle and a column for each past one. Its last windows reach
/// into columns that the next tile's windows start in.
constexpr int product_rows = 32;
constexpr int product_columns = cycle_tile_windows + most_window_cycles;
constexpr int rows_in_registers = 8;

/// A forecast and its trials always share a table, whatever the memory budget.
constexpr int fewest_in_chunk = 24;

KOKKOS_INLINE_FUNCTION int query_column(const Request& request) {
  return analog::start_of(request, 0) / request.step;
}

/// Requests with equal keys can share a sheet.
auto sheet_key(const Request& request) {
  return std::tuple(request.series, request.window, request.step, request.horizon,
                    request.origin % request.step);
}

Sheet sheet_for(const Request& latest) {
  // Every tile can be read whole, wherever it starts.
  const int columns = device::round_up(query_column(latest) + product_columns + product_rows, 16);
  return {.cycle_length = latest.step,
          .window_cycles = latest.window / latest.step,
          .columns = columns};
}

struct ScanCycles {
  using Floats = device::Lanes<float>;
  static constexpr int width = device::lane_count<float>;
  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::team_of(product_columns),
      .teams_per_multiprocessor = 4,
      .scratch_bytes = device::scratch_for<float>(product_rows * product_columns)};

  analog::Chunk chunk;
  int first_request;
  Ranking ranking;
  CycleTable table;
  device::Array<int> by_sheet;
  device::Array<QueryTile> tiles;
  Summaries summaries;

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    int low = 0;
    for (auto span = static_cast<int>(tiles.size()); span > 1; span -= span / 2) {
      low += tiles(low + span / 2).first_team <= item ? span / 2 : 0;
    }
    const QueryTile tile = tiles(low);
    const Sheet sheet = table.sheets(tile.sheet);
    const int first_window = (item - tile.first_team) * cycle_tile_windows;
    auto* product = device::scratch_array<float>(team, product_rows * product_columns);

    device::for_each_cell(team, device::divide_up(tile.cycles, +rows_in_registers),
                          product_columns / width, [&](int group, int vector) {
                            const int row = group * rows_in_registers;
                            multiply(sheet, tile.first_cycle + row, first_window + vector * width,
                                     product + row * product_columns + vector * width);
                          });
    team.team_barrier();
    for (int i = tile.begin; i < tile.end; ++i) {
      const int query = query_column(chunk.requests(first_request + by_sheet(i)));
      const float* row = product + (query - tile.first_cycle) * product_columns;
      std::uint32_t* words = summaries.words_of(by_sheet(i)) + first_window;
      device::for_each(team, cycle_tile_windows / width, [&](int vector) {
        using Words = device::Lanes<std::uint32_t>;
        const int column = vector * width;
        const Floats r = correlate(sheet, query, first_window + column, row + column);
        const Floats score = ranking == Ranking::by_magnitude ? device::magnitude(r) : r;
        device::store(words + column, summarize(within_levels(score), Words{} + 1U));
      });
    }
  }

  /// The r of some recent cycles with a vector of past ones.
  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Sheet& sheet, int recent, int past,
                                            float* into) const {
    Floats sums[rows_in_registers] = {};
    const float* values = table.row(sheet, 0);
    for (int i = 0; i < sheet.cycle_length; ++i, values += sheet.columns) {
      const Floats of_past = device::load(values + past);
      EMMSP_UNROLL
      for (int row = 0; row < rows_in_registers; ++row) sums[row] += values[recent + row] * of_past;
    }
    EMMSP_UNROLL
    for (int row = 0; row < rows_in_registers; ++row)
      device::store(into + row * product_columns, sums[row]);
  }

  /// `diagonal` points at the product of the query's first cycle with the windows' first.
  KOKKOS_FORCEINLINE_FUNCTION Floats correlate(const Sheet& sheet, int query, int windows,
                                               const float* diagonal) const {
    Floats of_shapes{};
    Floats of_means{};
    for (int k = 0; k < sheet.window_cycles; ++k, diagonal += product_columns + 1) {
      const float* within = table.row(sheet, sheet.within_row(k));
      const float* means = table.row(sheet, sheet.mean_row(k));
      of_shapes += (within[query] * device::load(within + windows)) * device::load(diagonal);
      of_means += means[query] * device::load(means + windows);
    }
    return (of_shapes + of_means) * device::load(table.row(sheet, sheet.usable_row()) + windows);
  }
};

}  // namespace

bool CycleScan::outgrows_chunk(const Request& request, int points, std::size_t chunk_bytes) {
  return can_serve(request) && sizeof(float) * points * sheet_for(request).rows() > chunk_bytes / 2;
}

double CycleScan::cells_made(const Work& work, int phases) {
  const Sheet sheet = sheet_for(work.requests.back());
  const double cells = 1.0 * sheet.rows() * sheet.columns;
  const double spare = static_cast<double>(work.chunk_bytes) / sizeof(float) - phases * cells;
  // A chunk without room for every phase's sheet ends before any of them is used again.
  if (phases > 1 && spare < 0) return work.size() * cells;
  const double in_chunk =
      std::max<double>(spare / sheet.columns, phases > 1 ? phases : fewest_in_chunk);
  return std::ceil(work.size() / in_chunk) * phases * cells;
}

void CycleScan::search(const Work& work, Selector& selector) {
  for (int begin = 0, end = 0; begin < work.size(); begin = end) {
    std::set<decltype(sheet_key({}))> keys;
    std::size_t cells = 0;
    int most_candidates = 1;
    for (; end < work.size(); ++end) {
      const Request& request = work.requests[end];
      const bool needs_sheet = keys.insert(sheet_key(request)).second;
      const Sheet sheet = sheet_for(request);
      if (needs_sheet) cells += std::size_t{1} * sheet.rows() * sheet.columns;
      const int most = std::max(most_candidates, analog::Candidates(request).count);
      const std::size_t words = std::size_t{1} * most * (end + 1 - begin);
      const bool is_full = sizeof(float) * (cells + words) > work.chunk_bytes;
      if (is_full && end > begin && (needs_sheet || end - begin >= fewest_in_chunk)) break;
      most_candidates = most;
    }
    search_chunk(work.part(begin, end - begin), most_candidates, selector);
  }
}

CycleScan::Schedule CycleScan::plan_for(const Work& work) {
  Schedule plan;
  std::map<decltype(sheet_key({})), std::vector<int>> groups;
  for (int i = 0; i < work.size(); ++i) groups[sheet_key(work.requests[i])].push_back(i);
  std::vector<int>& order = plan.by_sheet;
  const auto request = [&](int i) -> const Request& { return work.requests[order[i]]; };

  std::int64_t columns = 0;
  std::int64_t cells = 0;
  for (const auto& [key, group] : groups) {
    const int begin = static_cast<int>(order.size());
    const int end = begin + static_cast<int>(group.size());
    order.insert(order.end(), group.begin(), group.end());
    std::sort(order.begin() + begin, order.end(),
              [&](int a, int b) { return work.requests[a].origin < work.requests[b].origin; });
    Sheet sheet = sheet_for(request(end - 1));
    sheet.request = work.first + order[end - 1];
    sheet.first_column = std::exchange(columns, columns + sheet.columns);
    sheet.first_cell = std::exchange(cells, cells + std::int64_t{sheet.rows()} * sheet.columns);
    for (int next = begin; next < end;) {
      QueryTile tile{static_cast<int>(plan.sheets.size()), next, next,
                     query_column(request(next)),          0,    plan.teams};
      const auto reach = [&](int i) {
        return query_column(request(i)) + sheet.window_cycles - tile.first_cycle;
      };
      while (next < end && reach(next) <= product_rows) ++next;
      tile.end = next;
      tile.cycles = reach(next - 1);
      const int candidates = std::max(analog::Candidates(request(next - 1)).count, 1);
      plan.teams += device::divide_up(candidates, +cycle_tile_windows);
      plan.tiles.push_back(tile);
    }
    plan.sheets.push_back(sheet);
  }
  return plan;
}

void CycleScan::search_chunk(const Work& work, int most_candidates, Selector& selector) {
  const Schedule plan = plan_for(work);
  Summaries summaries;
  summaries.groups_per_request = device::round_up(most_candidates, +cycle_tile_windows);
  summaries.words = words_.take(work.requests.size() * summaries.groups_per_request);
  for (const Sheet& sheet : plan.sheets)
    summaries.common_slack = std::max(summaries.common_slack, sheet.error());
  device::launch_teams(
      "emmsp::search::cycle_scan", plan.teams,
      ScanCycles{work.chunk, work.first, work.ranking, tabulator_.tabulate(work.chunk, plan.sheets),
                 by_sheet_.copy_of(plan.by_sheet), tiles_.copy_of(plan.tiles), summaries});
  selector.decide(work, summaries);
}

}  // namespace emmsp::search
