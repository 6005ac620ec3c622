// The exact search. It gives each stretch of a batch to the scan that will finish it soonest.
#pragma once

#include "core/scan.hpp"
#include "search/diagonal_scan.hpp"
#include "search/judge.hpp"
#include "search/nested_scan.hpp"
#include "search/tiled_scan.hpp"

namespace emmsp::search {

class Searcher {
 public:
  /// Fills in the batch's neighbours. The result is the same whichever scan is `wanted`.
  void search(const Work& work, Scan wanted);

 private:
  void search_origins(const Work& work, Scan scan, Scan wanted);

  Judge judge_;
  TiledScan tiled_;
  DiagonalScan diagonal_;
  NestedScan nested_;
};

}  // namespace emmsp::search
