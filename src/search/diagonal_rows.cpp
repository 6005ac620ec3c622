#include "search/diagonal_rows.hpp"

#include "device/tiles.hpp"

namespace emmsp::search {
namespace {

constexpr int first_samples = device::tiles::diagonal_first_samples;

struct ClearRows {
  DiagonalRows rows;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    rows.leaders(row) = 0;
    rows.best(row) = 0;
    rows.open_norms(row) = 0;
  }
};

struct OpenRows {
  DiagonalRows rows;
  analog::Chunk chunk;
  int sampled;

  KOKKOS_FUNCTION void operator()(std::int64_t request_index) const {
    const Request request = chunk.requests(request_index);
    const int row = analog::start_of(request, 0) - rows.first_start;
    const analog::Candidates candidates(request);
    const Query query(rows.terms.series, request, Ranking::by_magnitude);
    Claim::Key best = 0;
    for (int sample = 0; sample < first_samples; ++sample) {
      const int index = sample * sampled / first_samples;
      const double score =
          index < candidates.count ? query.score(candidates.lag(index)) : +device::absent;
      if (score != device::absent) best = device::larger(best, Claim::key(std::fabs(score), index));
    }
    rows.best(row) = best;
    rows.open_norms(row) = query.norm();
  }
};

struct RaiseBars {
  DiagonalRows rows;
  int next_index;
  double error;

  KOKKOS_FUNCTION void operator()(int row) const {
    if (rows.leaders(row) != 0) rows.selector(row, Claim::index(rows.leaders(row)));
    rows.leaders(row) = 0;
    // The candidate at `next_index` itself may be among the first samples.
    if (Claim::is_final(rows.best(row), next_index + 1)) rows.open_norms(row) = 0;

    const int start = rows.first_start + row;
    const double to_beat = static_cast<double>(Claim::steps(rows.best(row))) / score_steps - error;
    double bar = rows.open_norms(row) == 0 ? +out_of_reach
                                           : device::larger(to_beat, 0.0) * rows.open_norms(row);
    // This row's window is a cliff. A bar of 0 sends every diagonal to the slow path, which
    // reseeds.
    if (rows.terms.at(start, DiagonalTerms::norm) < 0) bar = 0;
    rows.row_terms(row) = {rows.terms.at(start, DiagonalTerms::change),
                           rows.terms.at(start, DiagonalTerms::drift), bar};
  }
};

struct CloseRows {
  DiagonalRows rows;
  analog::Chunk chunk;

  KOKKOS_FUNCTION void operator()(std::int64_t request_index) const {
    const Request request = chunk.requests(request_index);
    const Claim::Key best = rows.best(analog::start_of(request, 0) - rows.first_start);
    chunk.used(request_index) = best != 0 ? 1 : 0;
    if (best == 0) return;
    // A key holds only |r|, so the winner is scored again for its sign.
    const int lag = analog::Candidates(request).lag(Claim::index(best));
    const double score = Query(rows.terms.series, request, Ranking::by_magnitude).score(lag);
    *chunk.neighbors_of(static_cast<int>(request_index)) = {lag, score, 1, 0, 0};
  }
};

}  // namespace

void open_rows(const DiagonalRows& rows, const analog::Chunk& chunk, int first_request, int count,
               int sampled) {
  Kokkos::parallel_for("emmsp::search::clear_rows", device::Range(0, rows.best.size()),
                       ClearRows{rows});
  Kokkos::parallel_for("emmsp::search::open_rows",
                       device::Range(first_request, first_request + count),
                       OpenRows{rows, chunk, sampled});
}

void raise_bars(const DiagonalRows& rows, int next_index) {
  Kokkos::parallel_for("emmsp::search::raise_bars", device::Range(0, rows.best.size()),
                       RaiseBars{rows, next_index, rows.terms.error()});
}

void close_rows(const DiagonalRows& rows, const analog::Chunk& chunk, int first_request,
                int count) {
  Kokkos::parallel_for("emmsp::search::close_rows",
                       device::Range(first_request, first_request + count), CloseRows{rows, chunk});
}

}  // namespace emmsp::search
