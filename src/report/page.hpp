// One self-contained HTML page with inline SVG charts, in a light and a dark theme.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/chart.hpp"
#include "report/rows.hpp"

namespace emmsp::report {

using Facts = std::vector<std::pair<std::string, std::string>>;

/// Parts appear in the order they are added. All text is plain.
///
///     report::Output output(path);
///     report::Page page("Copy bandwidth", "NVIDIA H100");
///     page.add(report::LineChart{.title = "Host to device", .x = {.label = "Bytes"}});
///     output.write(page.html());
///     output.commit();
class Page {
 public:
  Page(std::string_view title, std::string_view subtitle);

  void heading(std::string_view text);
  void paragraph(std::string_view text);
  void list(const std::vector<std::string>& items);
  /// A row of headline figures: (what, figure).
  void highlights(const Facts& facts);
  /// A two-column list: (key, value).
  void facts(const Facts& facts);

  /// Starts a table, which takes rows until something else is added.
  void table(const std::vector<std::string>& columns);
  void row(const std::vector<Cell>& cells);

  void add(const LineChart& chart);
  void add(const BarChart& chart);
  void add(const Histogram& chart);

  /// Bytes so far, for keeping a page within a budget.
  [[nodiscard]] std::size_t size() const { return body_.size(); }
  [[nodiscard]] std::string html() const;

 private:
  void append(std::string_view part);

  std::string title_;
  std::string body_;
  bool in_table_ = false;
  std::vector<std::string> unwritten_columns_;
};

}  // namespace emmsp::report
