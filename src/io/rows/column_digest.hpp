// One chunk of a file with a row for each point in time, parsed ahead of its turn.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grid/options.hpp"
#include "io/detect/columns.hpp"
#include "io/rows/time_cache.hpp"
#include "io/text/splitter.hpp"

namespace emmsp::io {

/// What is known about all rows before the pass.
struct RowRules {
  const ReadSettings& settings;
  const ColumnRoles& roles;
  std::optional<grid::Cutoff> cutoff;
  std::size_t most_cells = 0;  ///< A row with more, even empty ones, may have a split number.
  std::size_t width = 0;
  std::vector<int> numeric;        ///< The table's value columns, then its factors: the slots.
  std::vector<std::size_t> slots;  ///< Those that are parsed.
  bool needs_has_value = false;    ///< A gap must then be a cell that means "missing".
  bool has_units = false;          ///< Only the parser reads numbers then.

  [[nodiscard]] bool is_long(Cells cells) const {
    return cells.size() > most_cells ||
           (cells.size() > width &&
            !std::ranges::all_of(cells.subspan(width), &std::string_view::empty));
  }
  /// Anything can be counted, such as the numbers of orders.
  [[nodiscard]] bool is_counted(std::size_t slot) const {
    return settings.aggregate == grid::Aggregate::count && slot < roles.values.size();
  }
  [[nodiscard]] bool may_be_truth(std::size_t slot) const {
    return settings.side != SideFile::none || slot >= roles.values.size();
  }
  /// Null unless the slot is a factor of words.
  [[nodiscard]] const std::vector<std::string>* words_of(std::size_t slot) const {
    if (slot < roles.values.size()) return nullptr;
    const std::vector<std::string>& words = roles.factor_words[slot - roles.values.size()];
    return words.empty() ? nullptr : &words;
  }
};

enum class RunKind : std::uint8_t {
  odd,      ///< Not parsed: only the parser can tell what they are.
  plain,    ///< They have one id, times of one precision, and numbers or gaps.
  past,     ///< The same, after the cutoff.
  skimmed,  ///< They have one id. The first is plain, and the rest were not parsed.
};

class ColumnDigest {
 public:
  /// Neighbouring rows that the parser can treat alike. It ends where the next one starts.
  struct IdRun {
    RunKind kind = RunKind::odd;
    calendar::ParsedTime::Precision precision{};
    // A chunk is far shorter than 4 GB.
    std::uint32_t offset = 0;
    std::uint32_t line = 0;
    std::uint32_t first = 0;  ///< Its first row in the arrays.
    std::uint32_t rows = 0;
    std::uint32_t key_start = 0;
    std::uint32_t key_size = 0;

    [[nodiscard]] Splitter::Place place() const { return {offset, line}; }
  };

  ColumnDigest(const RowRules& rules, const std::vector<char>& marks);

  /// Empties it. `skims` saves parsing when most ids are expected to be unwanted.
  void reset(const std::vector<char>& marks, bool skims);

  void add(Cells cells, Splitter::Place place);

  [[nodiscard]] std::string_view key(const IdRun& run) const {
    return {keys_.data() + run.key_start, run.key_size};
  }

  std::vector<IdRun> runs;
  std::vector<std::uint32_t> lines;  ///< Counted from the chunk's start.
  std::vector<calendar::Stamp> times;
  std::vector<calendar::Zone> zones;  ///< Empty if no time has one.
  std::vector<double> numbers;        ///< Row by row, one for each of RowRules::slots.

 private:
  [[nodiscard]] bool is_data(Cells cells, std::string_view id) const;
  bool add_numbers(Cells cells);
  [[nodiscard]] std::optional<double> read_unusual(std::size_t slot, std::string_view cell) const;
  [[nodiscard]] bool is_unlabelled(Cells cells) const;
  void start_run(RunKind kind, Splitter::Place place, std::string_view id);

  const RowRules& rules_;
  TimeCache time_cache_;
  std::vector<char> marks_;  ///< The parser's own may be settled at any time.
  bool skims_ = false;
  std::string keys_;
  std::string joined_;
};

}  // namespace emmsp::io
