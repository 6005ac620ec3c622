// A team takes a series. Its lanes filter the columns, and leave a tile of their errors in scratch.
// Each thread then multiplies two narrow strips of that tile in registers. So the errors never
// reach main memory, and each one that is read from scratch feeds several multiply-adds.
#include "device/launch.hpp"
#include "device/team.hpp"
#include "device/tiles.hpp"
#include "fit/regression/regression.hpp"

namespace emmsp::fit {
namespace {

using Floats = device::Lanes<float>;
constexpr int floats_in_vector = device::lane_count<float>;
constexpr int staged_errors = 16 * widest_table;
constexpr int most_staged_rows = 128;

/// After a rare event the errors decay, and their products would end as subnormal numbers, on which
/// a CPU is very slow.
KOKKOS_FORCEINLINE_FUNCTION Floats without_traces(const Floats& values) {
  constexpr float negligible = 1e-12F;
  return device::magnitude(values) < negligible ? Floats{} : values;
}

/// One thread's part of a Gram matrix, summed over one tile of errors.
class GramTile {
 public:
  static constexpr int rows = device::tiles::gram_rows;
  static constexpr int vectors = device::tiles::gram_vectors;
  static constexpr int columns = vectors * floats_in_vector;
  static_assert(column_block % rows == 0 && column_block % columns == 0);

  KOKKOS_FORCEINLINE_FUNCTION GramTile(const float* left, const float* right, int depth,
                                       int pitch) {
    Floats sums[rows][vectors] = {};
    for (int k = 0; k < depth; ++k, left += pitch, right += pitch) {
      Floats others[vectors];
      EMMSP_UNROLL
      for (int v = 0; v < vectors; ++v)
        others[v] = device::load(device::aligned(right) + v * floats_in_vector);
      EMMSP_UNROLL
      for (int r = 0; r < rows; ++r) {
        EMMSP_UNROLL
        for (int v = 0; v < vectors; ++v) sums[r][v] += device::aligned(left)[r] * others[v];
      }
    }
    EMMSP_UNROLL
    for (int i = 0; i < rows * vectors; ++i)
      device::store(sums_ + i * floats_in_vector, sums[i / vectors][i % vectors]);
  }

  /// Tiles are added up in double precision, so the rounding does not grow with the rows.
  KOKKOS_FORCEINLINE_FUNCTION void add_to(double* gram, int pitch) const {
    // A CPU converts half a vector sooner from memory than from a register.
    const float* sums = device::afresh(sums_);
    EMMSP_UNROLL
    for (int r = 0; r < rows; ++r) {
      double* cells = device::aligned(gram + r * pitch);
      EMMSP_UNROLL
      for (int c = 0; c < columns; c += device::lane_count<double>)
        device::store(cells + c,
                      device::load(cells + c) + device::load_widened(sums + r * columns + c));
    }
  }

 private:
  float sums_[rows * columns];
};

struct SumGram {
  Regression regression;

  static constexpr int staged_weights = device::is_gpu ? most_staged_rows : 0;
  static constexpr int staged_seasons = device::tiles::gram_staged_seasons;
  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::gram_team,
      .teams_per_multiprocessor = 4,
      .scratch_bytes = device::scratch_for<float>(staged_errors + widest_table + staged_seasons) +
                       device::scratch_for<RowWeight>(staged_weights),
      .reduces = false};

  /// Some rows of a table, with the filter's state before them.
  struct RowTile {
    float* errors;  ///< At first, the cells.
    const RowWeight* weights;
    float* levels;
    float* seasons;
    int first;
    int count;
  };

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const RegressionRequest request = regression.requests(item);
    const int width = request.width();
    float* errors =
        device::scratch_array<float>(team, staged_errors + widest_table + staged_seasons);
    auto* weight_stage = device::scratch_array<RowWeight>(team, staged_weights);
    float* levels = errors + staged_errors;
    float* seasons = request.period * width <= staged_seasons
                         ? levels + widest_table
                         : regression.seasons.data() + request.first_phase;
    double* gram = regression.grams.data() + request.first_gram;
    device::for_each(team, width, [&](int column) { levels[column] = 0; });
    device::for_each(team, request.period * width, [&](int i) { seasons[i] = 0; });
    device::for_each(team, width * width, [&](int i) { gram[i] = 0; });
    const int rows_at_once = device::smaller(staged_errors / width, +most_staged_rows);
    for (int first = 0; first < request.rows; first += rows_at_once) {
      const int count = device::smaller(rows_at_once, request.rows - first);
      const RowWeight* weights = device::staged(
          team, regression.weights.data() + request.first_row + first, count, weight_stage);
      // The filter is a recurrence, which would wait for main memory at every row.
      const float* cells =
          regression.cells.data() + request.first_cell + std::int64_t{first} * width;
      device::copy_together(team, errors, cells, count * width);
      team.team_barrier();
      filter_columns(team, {errors, weights, levels, seasons, first, count}, width, request.period);
      team.team_barrier();
      add_products(team, errors, count, width, gram);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void filter_columns(const device::Team& team,
                                                         const RowTile& tile, int width,
                                                         int period) {
    device::for_each(team, width / floats_in_vector, [&](int vector) {
      const int column = vector * floats_in_vector;
      Floats level = device::load(tile.levels + column);
      for (int row = 0, phase = tile.first % period; row < tile.count; ++row) {
        const RowWeight weight = tile.weights[row];
        float* cell = tile.errors + row * width + column;
        Floats error{};
        if (weight.robust > 0) {
          float* place = tile.seasons + phase * width + column;
          const Floats season = device::load(place);
          error = device::load(cell) - season - level;
          level += weight.level_gain * error;
          if (period > 1) device::store(place, season + weight.season_gain * error);
        }
        device::store(cell, without_traces(weight.root * error));
        if (++phase == period) phase = 0;
      }
      device::store(tile.levels + column, without_traces(level));
    });
  }

  /// The threads share the tiles of the square blocks that lie on or above the diagonal.
  KOKKOS_FUNCTION static void add_products(const device::Team& team, const float* errors, int depth,
                                           int width, double* gram) {
    constexpr int across = column_block / GramTile::columns;
    constexpr int tiles_in_block = across * column_block / GramTile::rows;
    const int blocks = width / column_block;
    device::for_each(team, blocks * (blocks + 1) / 2 * tiles_in_block, [&](int tile) {
      int block_row = tile / tiles_in_block;
      int block_column = 0;
      while (block_row > block_column) block_row -= ++block_column;
      const int row = block_row * column_block + tile % tiles_in_block / across * GramTile::rows;
      const int column = block_column * column_block + tile % across * GramTile::columns;
      GramTile(errors + row, errors + column, depth, width)
          .add_to(gram + row * width + column, width);
    });
  }
};

}  // namespace

void sum_grams(const Regression& regression) {
  device::launch_teams("emmsp::fit::sum_grams", regression.requests.size(), SumGram{regression});
}

}  // namespace emmsp::fit
