// The diagonal scan's state for each query. Think of a matrix of scores, with a row for each query
// and a column for each past window. A row's bar is the score that a window must reach to be
// looked at closely: the row's best so far, less the scan's error.
#pragma once

#include <cstdint>

#include "search/diagonal_terms.hpp"
#include "search/score.hpp"

namespace emmsp::search {

/// Packs a score and a candidate's index into one integer. An atomic maximum of such keys keeps the
/// highest score, and among equal scores the most recent candidate. 0 stands for no candidate.
struct Claim {
  using Key = unsigned long long;  // The type that GPUs have atomics for.
  static constexpr Key indices = (Key{1} << 24) - 1;
  static constexpr int most_candidates = static_cast<int>(indices) - 1;
  static constexpr Key perfect = Key{1} << 40;

  KOKKOS_FUNCTION static Key key(double magnitude, int index) {
    const auto steps = static_cast<std::int64_t>(device::smaller(magnitude, 1.0) * score_steps);
    return static_cast<Key>(steps) * indices + (indices - 1 - index);
  }
  KOKKOS_FUNCTION static Key steps(Key key) { return key / indices; }
  KOKKOS_FUNCTION static int index(Key key) {
    return static_cast<int>(indices - 1 - key % indices);
  }

  /// Whether this is a perfect score, which candidates from `from_index` on can only tie and lose
  /// to.
  KOKKOS_FUNCTION static bool is_final(Key key, int from_index) {
    return steps(key) == perfect && index(key) < from_index;
  }
};

/// What the scan reads for a row. It nominates a column where |cov| >= bar * the column's norm.
struct alignas(device::is_gpu ? 16 : 8) RowTerms {
  double change;
  double drift;
  double bar;
};

struct DiagonalRows {
  DiagonalTerms terms;
  int first_start = 0;       ///< Of row 0's query.
  Claim::Key tolerance = 0;  ///< Two approximate keys this close may be in the wrong order.
  device::Array<RowTerms> row_terms;
  device::Array<Claim::Key> leaders;  ///< The current round's best, by approximate score.
  device::Array<Claim::Key> best;     ///< The best so far, by exact score.
  /// The query's norm. 0 closes the row: its query is flat, or no request asked for it, or it has a
  /// perfect match already.
  device::Array<double> open_norms;

  KOKKOS_FUNCTION Request request_of(int row) const {
    Request request = terms.shape;
    request.origin = first_start + row + request.window;
    return request;
  }

  /// Scores a candidate exactly, and keeps it if it is the row's best.
  KOKKOS_FUNCTION void selector(int row, int index) const {
    if (Claim::is_final(device::peek(&best(row)), index)) return;
    const Request request = request_of(row);
    const Query query(terms.series, request, Ranking::by_magnitude);
    const double score = query.score(analog::Candidates(request).lag(index));
    if (score != device::absent)
      Kokkos::atomic_fetch_max(&best(row), Claim::key(std::fabs(score), index));
  }

  /// Lets a candidate compete for the row's lead, by its approximate score. The leader is scored
  /// exactly when the round ends. The loser of a comparison is scored now if it lost by less than
  /// the scan's error, since it may really be the better one.
  KOKKOS_FUNCTION void enter(int row, int index, double magnitude) const {
    const Claim::Key own = Claim::key(magnitude, index);
    Claim::Key rival = device::peek(&leaders(row));
    if (own > rival) rival = Kokkos::atomic_fetch_max(&leaders(row), own);
    const Claim::Key loser = device::smaller(own, rival);
    if (loser != 0 && device::larger(own, rival) - loser <= tolerance)
      selector(row, Claim::index(loser));
  }
};

/// Opens the rows of `count` requests from `first_request` on, and gives each a first bar from a
/// few of its nearest `sampled` candidates.
void open_rows(const DiagonalRows& rows, const analog::Chunk& chunk, int first_request, int count,
               int sampled);

/// Scores each row's leader exactly, and raises its bar for the candidates from `next_index` on.
void raise_bars(const DiagonalRows& rows, int next_index);

/// Writes the requests' best candidates to the chunk.
void close_rows(const DiagonalRows& rows, const analog::Chunk& chunk, int first_request, int count);

}  // namespace emmsp::search
