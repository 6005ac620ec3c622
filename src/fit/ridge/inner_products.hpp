// The inner products of a tall matrix's columns. The matrix is formed a slice of rows at a time,
// close to the threads, and never stored whole.
#pragma once

#include "fit/ridge/columns.hpp"
#include "fit/ridge/product.hpp"

namespace emmsp::fit {

/// Where a slice is formed: in team scratch, or if a row does not fit there, in `spare`. A CPU has
/// no scratch for this, since its cache does as well.
struct SliceRoom {
  double* scratch;
  int scratch_size;
  double* spare;
  int spare_rows;
};

/// Adds to `c` the products of the first `shape.rows` columns with the `shape.columns` from
/// `first_right` on, and waits. `source_for` gives the cells, as for `fill`. The whole team calls
/// `visit(slice, first_row, rows)` once for each slice.
template <class SourceFor, class Visit>
KOKKOS_FUNCTION void add_inner_products(const device::Team& team, SliceRoom room, Matrix c,
                                        int first_right, ProductShape shape,
                                        const SourceFor& source_for, const Visit& visit) {
  const int width = first_right + shape.columns;
  const auto each_slice = [&](Matrix slice, int most_rows, bool visits, const auto& use) {
    for (int first = 0; first < shape.depth; first += most_rows) {
      const int rows = device::smaller(most_rows, shape.depth - first);
      fill(team, slice, rows, width, [&](int row) { return source_for(first + row); });
      team.team_barrier();
      if (visits) visit(slice, first, rows);
      use(slice, rows);
    }
  };

  if (!device::is_gpu || room.scratch_size < width) {
    each_slice({room.spare, width}, room.spare_rows, true, [&](Matrix slice, int rows) {
      multiply<Left::transposed>(team, in_place<Into::add>(c), slice, slice.from(0, first_right),
                                 {shape.rows, shape.columns, rows, shape.upper_only});
    });
    return;
  }

  // Each thread holds its tile in registers while all the slices pass. If the team has fewer
  // threads than there are tiles, they pass again.
  bool is_first = true;
  for (TileWalk at(team, shape); device::team_max(team, at.has_tile() ? 1 : 0) == 1; at.next()) {
    ProductTile<tile_vectors> tile(at.row(), at.column());
    each_slice(
        {room.scratch, width}, room.scratch_size / width, is_first, [&](Matrix slice, int rows) {
          if (at.has_tile())
            tile.template accumulate<Left::transposed>(slice, slice.from(0, first_right), rows);
          team.team_barrier();
        });
    if (at.has_tile()) tile.write(in_place<Into::add>(c));
    is_first = false;
  }
  team.team_barrier();
}

}  // namespace emmsp::fit
