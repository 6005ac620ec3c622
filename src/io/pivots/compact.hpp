// A pivot in the compact form has all its levels in one column, and an export drops their indents.
// These give each level a column of its own again, with a group's label on a row above its members.
#pragma once

#include "io/pivots/axis.hpp"

namespace emmsp::io {

/// For levels that differ in kind, such as shops, years and months. The first rows show their
/// order. False, with nothing changed, unless there are several and one is dated.
bool split_by_kinds(PivotAxis& axis);

/// For levels of names, such as regions and products, where each group's row is the sum of its
/// members' rows or has no numbers. False, with nothing changed, unless all rows fall into groups.
bool split_by_sums(PivotAxis& axis);

}  // namespace emmsp::io
