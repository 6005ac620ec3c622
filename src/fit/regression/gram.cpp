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

/// One thread's part of a Gram matrix, summed over one tile of errors.
class GramTile {
 public:
  static constexpr int rows = device::tiles::gram_rows;
  static constexpr int vectors = device::tiles::gram_vectors;
  static constexpr int columns = vectors * floats_in_vector;
  static_assert(column_block % rows == 0 && column_block % columns == 0);

  KOKKOS_FORCEINLINE_FUNCTION GramTile(const float* left, const float* right, int depth,
                                       int pitch) {
    for (int k = 0; k < depth; ++k, left += pitch, right += pitch) {
      Floats others[vectors];
      EMMSP_UNROLL
      for (int v = 0; v < vectors; ++v)
        others[v] = device::load(device::aligned(right) + v * floats_in_vector);
      EMMSP_UNROLL
      for (int r = 0; r < rows; ++r) {
        EMMSP_UNROLL
        for (int v = 0; v < vectors; ++v) sums_[r][v] += device::aligned(left)[r] * others[v];
      }
    }
  }

  /// Tiles are added up in double precision, so the rounding does not grow with the rows.
  KOKKOS_FORCEINLINE_FUNCTION void add_to(double* gram, int pitch) const {
    EMMSP_UNROLL
    for (int r = 0; r < rows; ++r) {
      float row[columns];
      EMMSP_UNROLL
      for (int v = 0; v < vectors; ++v) device::store(row + v * floats_in_vector, sums_[r][v]);
      for (int c = 0; c < columns; ++c) gram[r * pitch + c] += row[c];
    }
  }

 private:
  Floats sums_[rows][vectors] = {};
};

struct SumGram {
  Regression regression;

  static constexpr device::TeamNeeds needs{
      .threads = device::tiles::gram_team,
      .teams_per_multiprocessor = 3,
      .scratch_bytes =
          device::scratch_for<float>(staged_errors) + device::scratch_for<float>(widest_table),
      .reduces = false};

  KOKKOS_FUNCTION void operator()(const device::Team& team, int item) const {
    const RegressionRequest request = regression.requests(item);
    const int width = request.width();
    float* errors = device::scratch_array<float>(team, staged_errors);
    float* levels = device::scratch_array<float>(team, widest_table);
    double* gram = regression.grams.data() + request.first_gram;
    float* seasons = regression.seasons.data() + request.first_phase;
    device::for_each(team, width, [&](int column) { levels[column] = 0; });
    device::for_each(team, request.period * width, [&](int i) { seasons[i] = 0; });
    device::for_each(team, width * width, [&](int i) { gram[i] = 0; });
    const int rows_at_once = staged_errors / width;
    for (int first = 0; first < request.rows; first += rows_at_once) {
      const int count = device::smaller(rows_at_once, request.rows - first);
      team.team_barrier();
      filter_columns(team, request, first, count, levels, errors);
      team.team_barrier();
      add_products(team, errors, count, width, gram);
    }
  }

  KOKKOS_FUNCTION void filter_columns(const device::Team& team, const RegressionRequest& request,
                                      int first, int count, float* levels, float* errors) const {
    const int width = request.width();
    const float* cells = regression.cells.data() + request.first_cell + std::int64_t{first} * width;
    const RowWeight* weights = regression.weights.data() + request.first_row + first;
    float* seasons = regression.seasons.data() + request.first_phase;
    device::for_each(team, width / floats_in_vector, [&](int vector) {
      const int column = vector * floats_in_vector;
      Floats level = device::load(levels + column);
      for (int row = 0, phase = first % request.period; row < count; ++row) {
        const RowWeight weight = weights[row];
        Floats error{};
        if (weight.robust > 0) {
          float* place = seasons + phase * width + column;
          const Floats season = device::load(place);
          error = device::load(cells + row * width + column) - season - level;
          level += weight.level_gain * error;
          device::store(place, season + weight.season_gain * error);
        }
        device::store(errors + row * width + column, weight.root * error);
        if (++phase == request.period) phase = 0;
      }
      device::store(levels + column, level);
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
