emmsp_add_module(search KERNELS EACH_LEVEL
  SOURCES cycle_scan.cpp cycle_table.cpp decide.cpp
          diagonal_rows.cpp diagonal_scan.cpp diagonal_sweep.cpp diagonal_terms.cpp
          selector.cpp nested_scan.cpp nominate.cpp scan_cost.cpp searcher.cpp tile_frames.cpp
          tiled_scan.cpp
  DEPENDS emmsp_analog emmsp_device)
