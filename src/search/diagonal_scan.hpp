// The scan for closely spaced origins, a one-sided matrix profile. A pair of windows costs the same
// whatever their length, since its covariance follows from that of the pair one point earlier.
#pragma once

#include "search/diagonal_rows.hpp"
#include "search/work.hpp"

namespace emmsp::search {

class DiagonalScan {
 public:
  /// For requests that differ only in their origins, which ascend.
  static bool can_serve(const Work& work);

  /// Gives up and returns false if the series has more than `most_cliffs` cliffs
  /// (diagonal_terms.hpp), which would make another scan faster.
  bool search(const Work& work, double most_cliffs);

 private:
  DiagonalTerms terms_for(const Work& work);

  device::Buffer<double> table_{"emmsp::search::diagonal_terms"};
  device::Buffer<double> lead_in_{"emmsp::search::lead_in"};
  device::Buffer<double> moments_{"emmsp::search::window_moments"};
  device::Buffer<RowTerms> row_terms_{"emmsp::search::row_terms"};
  device::Buffer<Claim::Key> leaders_{"emmsp::search::leaders"};
  device::Buffer<Claim::Key> best_{"emmsp::search::best"};
  device::Buffer<double> open_norms_{"emmsp::search::open_norms"};
};

}  // namespace emmsp::search
