// The diagonal scan's inner loop. A diagonal of the score matrix is one lag. A team takes a band of
// neighbouring diagonals down a run of rows, and each lane keeps a few diagonals' covariances in
// registers. The fast path only checks whether any pair in a small square block reached its row's
// bar. That is rare, and then the slow path, `replay`, redoes the block pair by pair.
#include "search/diagonal_sweep.hpp"

#include <algorithm>

#include "device/capacity.hpp"
#include "device/launch.hpp"
#include "device/team.hpp"

namespace emmsp::search {
namespace {

using device::Lanes;
using device::Team;

constexpr int sweep_team = device::tiles::diagonal_team;
constexpr int staged_rows = device::tiles::diagonal_staged_rows;
constexpr int double_lanes = device::lane_count<double>;

using Signs = Lanes<std::int64_t>;

struct ColumnTerms {
  Lanes<double> change;
  Lanes<double> drift;
  Lanes<double> norm;
};

KOKKOS_FORCEINLINE_FUNCTION ColumnTerms load_column(const double* entry, int pitch) {
  return {device::load(entry + DiagonalTerms::change * pitch),
          device::load(entry + DiagonalTerms::drift * pitch),
          device::load(entry + DiagonalTerms::norm * pitch)};
}

/// Advances a covariance, and returns something negative unless the pair needs a closer look.
KOKKOS_FORCEINLINE_FUNCTION Lanes<double> advance(Lanes<double>& covariance, const RowTerms& row,
                                                  const ColumnTerms& column) {
  covariance += row.change * column.drift;
  covariance += row.drift * column.change;
  return device::magnitude(covariance) - row.bar * column.norm;
}

template <int depth>  // The diagonals of one lane, and the rows of a block.
struct SweepBands {
  /// A CPU reads the rows' terms where they are.
  static constexpr int scratch_rows = device::is_gpu ? staged_rows : 0;
  static constexpr device::TeamNeeds needs{
      .threads = sweep_team,
      .teams_per_multiprocessor = device::tiles::diagonal_teams_per_multiprocessor,
      .scratch_bytes = device::scratch_for<RowTerms>(scratch_rows)};

  DiagonalRows rows;
  int first_band;
  int bands;
  int run_length;

  static constexpr int width = sweep_team * double_lanes * depth;
  static constexpr unsigned all_diagonals = (1U << depth) - 1;
  /// The words that collect the sign bits of a block. With one for each diagonal, only the
  /// diagonals that reached a bar are replayed; a CPU has registers for just one.
  static constexpr int sign_words = std::min(depth, device::tiles::diagonal_sign_words);
  static_assert(staged_rows % depth == 0);

  /// Diagonal d of lane l is the candidate with index `top - l * depth - d`, so columns ascend.
  struct Diagonals {
    int top;
    int top_lag;
    Lanes<double> covariances[depth];
  };

  KOKKOS_FUNCTION void operator()(const Team& team, int item) const {
    const int band = first_band + item % bands;
    const analog::Candidates candidates(rows.terms.shape);
    const int first_reached = candidates.lag(band * width) - rows.first_start;
    const int run_begin = item / bands * run_length;
    const int begin = device::larger(run_begin, first_reached / depth * depth);
    const int end = device::smaller(run_begin + run_length, static_cast<int>(rows.best.size()));
    if (begin >= end) return;

    Diagonals own;
    own.top = (band + 1) * width - 1 - team.team_rank() * double_lanes * depth;
    own.top_lag = candidates.lag(own.top);
    for (auto& covariance : own.covariances) covariance = Lanes<double>{};
    replay(own, all_diagonals, begin, rows.row_terms.data() + begin, true);

    RowTerms* stage = device::scratch_array<RowTerms>(team, scratch_rows);
    for (int row = begin + depth; row < end; row += staged_rows) {
      const int count = device::smaller(end - row, +staged_rows);
      sweep(own, row, device::staged(team, &rows.row_terms(row), count, stage), count);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void sweep(Diagonals& own, int first_row, const RowTerms* stage,
                                         int count) const {
    const DiagonalTerms& terms = rows.terms;
    const int pitch = terms.pitch();
    const int phase_pitch = DiagonalTerms::field_count * pitch;
    const unsigned phases = depth > 1 ? depth : terms.phases;
    const unsigned first_place = rows.first_start + first_row - own.top_lag + terms.padding;
    // With several diagonals to a lane, the table's padding makes each block start at phase 0.
    unsigned phase = depth > 1 ? 0 : first_place % phases;
    unsigned index = first_place / phases;
    const double* entry = terms.entry_at(phase, index, phases);

    Lanes<double> covariances[depth];
    ColumnTerms columns[depth];
    const auto take_up = [&] {
      EMMSP_UNROLL
      for (int d = 0; d < depth; ++d) {
        covariances[d] = own.covariances[d];
        columns[d] = load_column(entry + d * phase_pitch, pitch);
      }
    };
    take_up();
    // Unrolling twice lets `before` and `covariances` trade registers, in place of being copied.
    EMMSP_UNROLL_TWICE_ON_GPU
    for (int block = 0; block < count; block += depth) {
      phase = depth > 1 || phase + 1 == phases ? 0 : phase + 1;
      if (phase == 0) ++index;
      entry = terms.entry_at(phase, index, phases);
      Lanes<double> before[depth];
      copy(covariances, before);
      Signs below[sign_words];
      for (Signs& word : below) word = device::signs_of(device::splat(-1.0));
      EMMSP_UNROLL
      for (int r = 0; r < depth; ++r) {
        const RowTerms row = stage[block + r];
        EMMSP_UNROLL
        for (int d = 0; d < depth; ++d) {
          below[d % sign_words] &=
              device::signs_of(advance(covariances[d], row, columns[(r + d) % depth]));
        }
        columns[r] = load_column(entry + r * phase_pitch, pitch);
      }

      Signs all_below = below[0];
      for (const Signs& word : below) all_below &= word;
      if (__builtin_expect(device::all_negative(all_below), 1)) continue;
      unsigned reached = 0;
      EMMSP_UNROLL
      for (int d = 0; d < depth; ++d) {
        const bool is_below = device::all_negative(below[d % sign_words]);
        own.covariances[d] = is_below ? covariances[d] : before[d];
        reached |= is_below ? 0 : 1U << d;
      }
      replay(own, reached, first_row + block, stage + block, false);
      take_up();  // Reloading here means that the registers need not be kept through the replay.
    }
    copy(covariances, own.covariances);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void copy(const Lanes<double>* from, Lanes<double>* to) {
    EMMSP_UNROLL
    for (int d = 0; d < depth; ++d) to[d] = from[d];
  }

  /// Takes the diagonals whose bits are set through one block, entering what reaches a bar and
  /// reseeding at cliffs.
  KOKKOS_FUNCTION void replay(Diagonals& own, unsigned diagonals, int first_row,
                              const RowTerms* block, bool is_first) const {
    const int step = rows.terms.shape.step;
    // Skipping to the next bit lets a GPU's threads replay different diagonals side by side.
    for (int d = 0; diagonals >> d != 0; ++d) {
      while ((diagonals >> d & 1U) == 0) ++d;
      Lanes<double> covariance = own.covariances[d];
      for (int r = 0; r < depth; ++r) {
        const int row = first_row + r;
        const int column = rows.first_start + row - own.top_lag + d * step;
        const double* entry = rows.terms.entry(column, depth > 1 ? depth : rows.terms.phases);
        const ColumnTerms terms = load_column(entry, rows.terms.pitch());
        const Lanes<double> excess = advance(covariance, block[r], terms);
        const bool starts = is_first && r == 0;
        if (!starts && device::all_negative(device::signs_of(excess))) continue;

        double each[double_lanes];
        device::store(each, covariance);
        for (int l = 0; l < double_lanes; ++l) {
          if (!starts && device::lane(excess, l) < 0) continue;
          examine(row, column + l * depth * step, own.top - l * depth - d, block[r].bar,
                  device::lane(terms.norm, l), starts, each[l]);
        }
        covariance = device::load(each);
      }
      own.covariances[d] = covariance;
    }
  }

  KOKKOS_FUNCTION void examine(int row, int column, int index, double bar, double column_norm,
                               bool starts, double& covariance) const {
    const DiagonalTerms& terms = rows.terms;
    const int start = rows.first_start + row;
    const int length = terms.shape.window;
    if (column <= -length || start >= terms.windows) return;
    if (starts || column_norm < 0 || (bar == 0 && terms.at(start, DiagonalTerms::norm) < 0)) {
      // Seed the covariance directly. One window's centred values sum to 0, so the other's mean
      // drops out and need not be computed.
      const double* values = terms.values_from(column);
      const device::Window past{values, length, values[length - 1], 0};
      covariance =
          device::centred_products(past, device::window_at(terms.values_from(start), length)).cross;
    }

    const double norm = std::fabs(column_norm);
    const double row_norm = rows.open_norms(row);
    if (row_norm == 0 || norm == out_of_reach || std::fabs(covariance) < bar * norm) return;
    if (column_norm < 0 && !terms.may_use(column)) return;
    rows.enter(row, index, std::fabs(covariance) / (row_norm * norm));
  }
};

template <int depth>
void launch_sweep(const DiagonalRows& rows, int first_band, int bands) {
  // Each run starts by computing its covariances directly, so long runs are cheaper. But there must
  // be enough runs to keep the whole device busy.
  const auto row_count = static_cast<std::int64_t>(rows.best.size());
  const int resident = device::resident_teams(SweepBands<depth>::needs);
  const std::int64_t to_fill_device = row_count * bands / (4 * resident);
  const int longest = rows.terms.longest_run - depth;
  const int wanted = static_cast<int>(std::clamp<std::int64_t>(to_fill_device, 256, longest));
  const int runs = device::divide_up(static_cast<int>(row_count), wanted);
  const int run_length =
      device::round_up(device::divide_up(static_cast<int>(row_count), runs), depth);

  device::launch_teams("emmsp::search::diagonal_sweep", runs * bands,
                       SweepBands<depth>{rows, first_band, bands, run_length});
}

}  // namespace

void sweep_bands(const DiagonalRows& rows, int first_band, int end_band) {
  if (diagonals_per_lane(rows.terms.shape.step) == 1) {
    launch_sweep<1>(rows, first_band, end_band - first_band);
  } else {
    launch_sweep<device::tiles::diagonals_per_lane>(rows, first_band, end_band - first_band);
  }
}

}  // namespace emmsp::search
