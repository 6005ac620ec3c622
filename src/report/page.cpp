#include "report/page.hpp"

#include <fmt/core.h>

#include "report/page_assets.hpp"
#include "report/plot.hpp"
#include "report/text.hpp"

namespace emmsp::report {
namespace {

std::string prose_html(std::string_view text) { return escape_html(shorten(text, 1000)); }

std::string term(const std::pair<std::string, std::string>& fact) {
  return fmt::format("<dt>{}</dt><dd>{}</dd>", name_html(fact.first), prose_html(fact.second));
}

std::string cell_html(const Cell& cell, bool is_figure) {
  if (!cell.is_number()) return (is_figure ? "<td class=n>" : "<td>") + name_html(cell.text);
  return "<td class=n>" + (cell.type == Cell::Content::real ? short_number(cell.real)
                                                            : std::to_string(cell.integer));
}

constexpr std::string_view table_end = "</table></div>\n";

}  // namespace

Page::Page(std::string_view title, std::string_view subtitle) : title_(name_html(title)) {
  append(fmt::format(R"(<header><div><h1>{}</h1><p>{}</p></div>)"
                     R"(<button id="theme" hidden>Light / dark</button></header>)",
                     title_, prose_html(subtitle)));
}

void Page::append(std::string_view part) {
  if (in_table_) body_ += table_end;
  in_table_ = false;
  body_.append(part).append("\n");
}

void Page::heading(std::string_view text) { append("<h2>" + name_html(text) + "</h2>"); }

void Page::subheading(std::string_view text) { append("<h3>" + name_html(text) + "</h3>"); }

void Page::lead(std::string_view text) {
  append(R"(<p class="lead">)" + prose_html(text) + "</p>");
}

void Page::paragraph(std::string_view text) { append("<p>" + prose_html(text) + "</p>"); }

void Page::list(const std::vector<std::string>& items) {
  std::string html;
  for (const std::string& item : items) html += "<li>" + prose_html(item) + "</li>";
  if (!html.empty()) append("<ul>" + html + "</ul>");
}

void Page::highlights(const std::vector<Highlight>& figures) {
  std::string html;
  for (const Highlight& one : figures) {
    html += fmt::format("<div>{}<dd>{}</dd></div>", term({one.what, one.figure}),
                        name_html(one.remark));
  }
  append(R"(<dl class="highlights">)" + html + "</dl>");
}

void Page::facts(const Facts& facts) {
  std::string html;
  for (const auto& fact : facts) html += term(fact);
  append(R"(<dl class="facts">)" + html + "</dl>");
}

void Page::begin_fold(std::string_view label) {
  append("<details><summary>" + name_html(label) + "</summary>");
}

void Page::end_fold() { append("</details>"); }

void Page::table(const std::vector<std::string>& columns, std::size_t first_figure) {
  append(R"(<div class="table"><table>)");
  in_table_ = true;
  first_figure_ = first_figure;
  unwritten_columns_ = columns;
}

void Page::row(const std::vector<Cell>& cells) {
  // The header waits for the first row, which shows which columns hold numbers.
  for (std::size_t i = 0; i < unwritten_columns_.size(); ++i) {
    body_ += i == 0 ? "<tr>" : "";
    body_ += (cells.at(i).is_number() || i >= first_figure_ ? "<th class=n>" : "<th>") +
             name_html(unwritten_columns_[i]);
  }
  unwritten_columns_.clear();
  body_ += "\n<tr>";
  for (std::size_t i = 0; i < cells.size(); ++i) body_ += cell_html(cells[i], i >= first_figure_);
}

void Page::add(const LineChart& chart) { append(draw_chart(chart)); }
void Page::add(const BarChart& chart) { append(draw_chart(chart)); }
void Page::add(const Histogram& chart) { append(draw_chart(chart)); }

std::string Page::html() const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>
:root {{ {1} }}
:root[data-theme=dark] {{ {2} }}
@media (prefers-color-scheme: dark) {{ :root:not([data-theme=light]) {{ {2} }} }}{3}</style>
</head>
<body>
<main>
{4}{5}</main>
<div id="tip" hidden></div>
<script>{6}</script>
</body>
</html>
)",
                     title_, light_theme, dark_theme, style_sheet, body_,
                     in_table_ ? table_end : "", page_script);
}

}  // namespace emmsp::report
