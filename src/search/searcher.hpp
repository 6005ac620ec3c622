// The exact search. It gives each stretch of a chunk to the scan that will finish it soonest.
#pragma once

#include "core/scan_kind.hpp"
#include "search/cycle_scan.hpp"
#include "search/diagonal_scan.hpp"
#include "search/nested_scan.hpp"
#include "search/selector.hpp"
#include "search/tiled_scan.hpp"

namespace emmsp::search {

class Searcher {
 public:
  /// Fills in the chunk's neighbours. The result is the same whichever scan is `wanted`.
  void search(const Work& work, ScanKind wanted);

 private:
  void search_origins(const Work& work, ScanKind scan, ScanKind wanted);

  Selector selector_;
  TiledScan tiled_;
  DiagonalScan diagonal_;
  NestedScan nested_;
  CycleScan cycles_;
};

}  // namespace emmsp::search
