// The three kinds of pivot, by where their times lie. Each gives nothing for a table of another
// kind, or for one that is plain already.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/pivots/frame.hpp"

namespace emmsp::io {

/// Joins the parts of an id in one cell. No label holds it, since it is a control character.
inline constexpr char id_joint = '\x1f';

/// For times down the columns of labels. `rows` are the first that are not empty.
std::optional<PlainTable> flatten_down(const Dialect& dialect, const ReadSettings& settings,
                                       std::vector<Row> rows);

/// For times along the header. Without a `timed` one, the columns are taken in order.
std::optional<PlainTable> flatten_across(const Dialect& dialect, const ReadSettings& settings,
                                         std::optional<PivotFrame> timed, bool is_suspected);

/// For a part of the time on each axis, as when the months go down and the years across.
std::optional<PlainTable> flatten_crossed(PivotFrame frame, const ReadSettings& settings);

/// Writes a row for each cell. `id_levels` are the levels of `rows` that make the id, in its order.
PlainTable write_cells(PivotFrame& frame, const PivotAxis& rows,
                       const std::vector<std::size_t>& id_levels, const ReadSettings& settings);

}  // namespace emmsp::io
