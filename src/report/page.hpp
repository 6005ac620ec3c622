// One self-contained HTML page with inline SVG charts, in a light and a dark theme.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/chart.hpp"
#include "report/rows.hpp"

namespace emmsp::report {

using Facts = std::vector<std::pair<std::string, std::string>>;

/// A headline figure.
struct Highlight {
  std::string what;
  std::string figure;
  std::string remark{};
};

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
  void subheading(std::string_view text);
  /// A paragraph that stands out, for what the reader came for.
  void lead(std::string_view text);
  void paragraph(std::string_view text);
  void list(const std::vector<std::string>& items);
  void highlights(const std::vector<Highlight>& figures);
  /// A two-column list: (key, value).
  void facts(const Facts& facts);

  /// What is added up to `end_fold` is hidden until the reader clicks on `label`.
  void begin_fold(std::string_view label);
  void end_fold();

  /// Starts a table, which takes rows until something else is added. Numbers stand to the right,
  /// and so does any text from the column `first_figure` on.
  void table(const std::vector<std::string>& columns, std::size_t first_figure = SIZE_MAX);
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
  std::size_t first_figure_ = 0;
  std::vector<std::string> unwritten_columns_;
};

}  // namespace emmsp::report
