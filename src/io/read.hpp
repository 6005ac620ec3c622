// The reader's entry: a file as people export it goes in, regular series come out.
//
// formats/ opens it, text/ turns its bytes into records of cells, detect/ works out from a sample
// what the columns hold, pivots/ makes a pivot table plain, and rows/ parses every row into typed
// columns. The grid module makes series of those.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "grid/timed_panel.hpp"
#include "io/base/factor_roles.hpp"
#include "io/base/options.hpp"

namespace emmsp::io {

/// A file's series, in input order.
struct Data : grid::TimedPanel {
  std::string name;  ///< The path, or "standard input".
  /// How the file was read: encoding, separator, columns, date format and frequency.
  /// Periods are left to the caller, which may have to detect them.
  std::vector<Fact> facts;
  std::vector<std::string> id_columns;  ///< Their names.
  /// Each series' cells in those columns, if there are coming values to match them with.
  std::vector<std::vector<std::string>> id_cells;
  /// The series as they are without the cutoff, for a report to show what came of a forecast.
  std::shared_ptr<const grid::TimedPanel> uncut{};
  std::string time_column{};  ///< Its name, by which --future's is chosen.
  std::vector<FactorRole> factor_roles{};
};

/// Adds the facts about what came out: series, points, frequency and span. read() does so itself.
void describe_series(Data& data);

/// Reads a file, or standard input for "-". Throws Error if the file as a whole is unusable, or
/// if it holds one series and that is.
Data read(const std::string& path, const ReadOptions& options = {},
          const ReadResources& resources = {});

/// The same for a file that is in memory; `name` stands for it in messages.
Data read_bytes(std::string name, std::string bytes, const ReadOptions& options = {},
                const ReadResources& resources = {});

struct Listing {
  std::string id;
  std::size_t rows = 0;    ///< Its rows, or its cells in the rows layout: a measure of its cost.
  bool has_own_id = true;  ///< False if its id is only the name of its column.
};

/// Lists a file's series in input order without keeping their values.
std::vector<Listing> survey(const std::string& path, const ReadOptions& options,
                            const ReadResources& resources = {});

/// Reads only the series at the given ascending positions of survey()'s list. Each comes out as
/// it does from reading the whole file.
Data read_chosen(const std::string& path, const ReadOptions& options,
                 const std::vector<std::size_t>& chosen, const ReadResources& resources = {});

}  // namespace emmsp::io
