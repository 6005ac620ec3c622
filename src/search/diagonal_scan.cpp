#include "search/diagonal_scan.hpp"

#include <algorithm>

#include "search/diagonal_sweep.hpp"

namespace emmsp::search {

bool DiagonalScan::can_serve(const Work& work) {
  const Request& last = work.requests.back();
  constexpr int longest_step = 4096;  // The table's padding grows with the step.
  return work.ranking == Ranking::by_magnitude && last.neighbors == 1 &&
         last.step <= longest_step && analog::Candidates(last).count <= Claim::most_candidates;
}

DiagonalTerms DiagonalScan::terms_for(const Work& work) {
  DiagonalTerms terms;
  terms.shape = work.requests.back();
  terms.series = work.series[terms.shape.series];
  terms.windows = analog::start_of(terms.shape, 0) + 1;
  terms.longest_run = std::max(1 << 15, 64 * terms.shape.window);

  const int step = terms.shape.step;
  const int depth = diagonals_per_lane(step);
  terms.phases = depth * step;
  // The sweep assumes that each block of rows starts reading at phase 0. The padding is chosen so
  // that the first column it reads, for the first row and a band's longest lag, has that phase.
  const int first_column = analog::start_of(work.requests.front(), 0) -
                           analog::Candidates(terms.shape).lag(band_width(step) - 1);
  terms.padding = band_width(step) * step + 2 * depth - first_column % depth;
  // Four spare entries let the last block read ahead. Rounding to an odd number of cache lines
  // keeps the table's fields from competing for the same cache sets.
  const int entries = device::divide_up(terms.padding + terms.windows, terms.phases) + 4;
  terms.entries =
      device::round_up(device::round_up(entries, 16) + 8, std::max(+DiagonalTerms::page, 1));
  terms.table = table_.take(std::size_t{DiagonalTerms::field_count} * terms.phases * terms.entries);
  terms.lead_in = lead_in_.take(std::size_t{2} * terms.shape.window);
  return terms;
}

bool DiagonalScan::search(const Work& work, double most_cliffs) {
  DiagonalRows rows;
  rows.terms = terms_for(work);
  if (tabulate(rows.terms, moments_.take(work_size(rows.terms))) > most_cliffs) return false;

  const int step = rows.terms.shape.step;
  rows.first_start = analog::start_of(work.requests.front(), 0);
  rows.tolerance = Claim::key(2 * rows.terms.error(), 0) + 2 * Claim::indices;
  const int row_count =
      device::round_up(rows.terms.windows - rows.first_start, diagonals_per_lane(step));
  rows.row_terms = row_terms_.take(row_count);
  rows.leaders = leaders_.take(row_count);
  rows.best = best_.take(row_count);
  rows.open_norms = open_norms_.take(row_count);

  // The bands are swept in rounds, with the bars raised in between. Each round is about as large as
  // all earlier ones together, so only a window or two in it can be expected to beat a row's bar.
  const int width = band_width(step);
  const int bands = device::divide_up(analog::Candidates(rows.terms.shape).count, width);
  open_rows(rows, work.chunk, work.first, work.size(), width);
  raise_bars(rows, 0);
  for (int band = 0; band < bands;) {
    const int end = std::min(bands, std::max(1, device::tiles::diagonal_round_growth * band));
    sweep_bands(rows, band, end);
    raise_bars(rows, end * width);
    band = end;
  }
  close_rows(rows, work.chunk, work.first, work.size());
  return true;
}

}  // namespace emmsp::search
