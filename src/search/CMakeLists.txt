emmsp_add_module(search KERNELS
  SOURCES decide.cpp diagonal_rows.cpp diagonal_scan.cpp diagonal_sweep.cpp diagonal_terms.cpp
          factor_distance.cpp judge.cpp nested_scan.cpp nominate.cpp scan_cost.cpp searcher.cpp
          tile_frames.cpp tiled_scan.cpp
  DEPENDS emmsp_device)
