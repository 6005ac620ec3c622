// What the reports share: the title, the tables of series, a bound on the size, and the notes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pages/pages.hpp"

namespace emmsp::pages {

class SeriesPage : public report::Page {
 public:
  using Texts = std::vector<std::string>;

  /// How the tables show a series. Its id is their first column, and is not among these.
  struct SeriesTable {
    Texts columns;
    std::function<Texts(std::size_t)> cells;
  };

  /// Rows in a table of the largest series, or of the flagged ones.
  static constexpr std::size_t most_listed = 10;

  SeriesPage(std::string_view kind, const PageBasics& basics);

  void list_largest(const SeriesTable& layout);

  /// The listing's first column is the reason. If some are left out, a sentence says that those in
  /// the table have `the_most`, such as "the largest misses".
  void list_flagged(const SeriesTable& layout, std::string_view the_most);

  /// A folded table of every series, as far as there is room.
  void list_all(const SeriesTable& layout);

  /// Calls `add_charts(i)` under a heading for each charted series, as far as there is room.
  void chart_each(const std::function<void(std::size_t)>& add_charts);

  /// Adds the failures, the notes and the reading, and returns the HTML.
  std::string finish();

 private:
  std::size_t add_table(const SeriesTable& layout, std::span<const std::size_t> series,
                        std::size_t first_figure);
  void add_list(Texts items);

  const PageBasics& basics_;
};

}  // namespace emmsp::pages
