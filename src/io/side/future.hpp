// A file of the factors' coming values, as rows. Only a series' own timeline can put them on a
// grid, since they may be too few to show a step.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "calendar/timeline.hpp"
#include "core/message.hpp"
#include "grid/columns.hpp"
#include "grid/vocabulary.hpp"
#include "io/base/options.hpp"

namespace emmsp::io {

struct Future {
  /// The rows of one id.
  struct SeriesRows {
    std::vector<std::size_t> rows;  ///< By time.
    Message fault;                  ///< Why none of them can be used.
    /// For each of `columns.values`, the first cell that is not a number.
    std::map<std::size_t, Message> column_faults;
  };

  std::string name;  ///< The path, or "standard input".
  grid::Vocabulary vocabulary;
  bool has_header = false;
  std::vector<std::string> id_columns;
  /// `values` has every column other than the time and the id, as numbers. `factors` has those with
  /// text once more, as words, since only the input says which a factor is.
  grid::Columns columns;
  /// By the cells of `id_columns`. A file with no id has one group, whose key is empty.
  std::map<std::vector<std::string>, SeriesRows> groups;
  std::vector<Message> notes;  ///< Each names the file.

  /// Times such as 202403 are read as months, but are weeks to a weekly series.
  bool may_have_weeks = false;

  /// The file as it reads by one of several columns of dates.
  struct Candidate {
    std::string time_column;
    std::shared_ptr<const Future> rows;  ///< Null if it fails.
    Message error;
  };
  /// Empty if the time is not in doubt. Otherwise only the input's time column can settle it, and
  /// the inputs are read later.
  std::vector<Candidate> readings;
  int likeliest_reading = -1;  ///< For an input whose time has another name; -1 if none is.

  /// The rows for an input whose time column has this name. Throws Error if they are in doubt.
  [[nodiscard]] const Future& timed_by(const std::string& time_column) const;

  /// One of `columns.values` read as words. Null if it has no text, or too many different ones.
  [[nodiscard]] const grid::NumberColumn* words_of(const grid::NumberColumn& column) const;

  /// Tells the input's reader which columns are not empty here, and may therefore be factors.
  void offer_columns(ReadOptions& options) const;
};

/// `options` are the main input's. --time and --id count where this file has those columns.
Future read_future(const std::string& path, const ReadOptions& options,
                   SideFile side = SideFile::factors);

/// Fills in the groups, for columns that come from memory.
void group_rows(Future& future);

}  // namespace emmsp::io
