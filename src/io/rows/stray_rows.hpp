// Rows inside and below a table that are not data: totals, comments, repeated headers, footers.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/detect/table.hpp"

namespace emmsp::io {

class StrayRows {
 public:
  explicit StrayRows(const Table& table) : table_(table) {}

  /// Skips a row that cannot be read if it is a total, a comment or the header again. `label`
  /// is the cell that would say "Total".
  bool skip_known(Cells cells, std::string_view label, std::size_t line);

  /// Skips a row if it is the header again.
  bool skip_header(Cells cells, std::size_t line);

  /// Skips a row as part of a footer. If data follows after all, `problem` becomes the error.
  void skip_as_footer(std::size_t line, const Message& problem);

  /// Call for each row of data.
  void expect_no_footer() const {
    if (footer_.count > 0) refuse_footer();
  }

  void add_notes(std::vector<Message>& notes) const;

 private:
  struct Skipped {
    std::size_t count = 0;
    std::size_t first_line = 0;

    void add(std::size_t line) {
      if (count++ == 0) first_line = line;
    }
  };

  [[noreturn]] void refuse_footer() const;

  const Table& table_;
  Skipped totals_;
  Skipped headers_;
  Skipped comments_;
  Skipped footer_;
  Message footer_problem_;
  std::size_t headers_start_ = 0;  ///< The first and last lines of the latest repeat of the header.
  std::size_t last_header_line_ = 0;
};

}  // namespace emmsp::io
