#include "pages/series_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "pages/phrases.hpp"
#include "report/text.hpp"

namespace emmsp::pages {
namespace {

// A series' charts take under 450 kB, so stopping at these sizes keeps a page under 2 MB.
constexpr std::size_t chart_bytes = 1'100'000;
constexpr std::size_t table_bytes = 200'000;
constexpr std::size_t longest_list = 30;
constexpr std::size_t most_charted = 4;  // Of the largest series, and again of the flagged ones.

template <class Item>
std::span<const Item> at_most(std::size_t count, const std::vector<Item>& items) {
  return std::span(items).first(std::min(items.size(), count));
}

std::string title_of(std::string_view kind, const PageBasics& basics) {
  if (!basics.title.empty()) return basics.title;
  if (basics.series.size() == 1) return fmt::format("{} of {}", kind, basics.series[0].id);
  return fmt::format("{} of {} series", kind, count_text(basics.series.size()));
}

std::string subtitle_of(std::string_view kind, const PageBasics& basics) {
  std::string text = std::string(kind);
  if (!basics.unit.empty()) text += " in " + report::shorten(basics.unit, 120);
  const std::string file = std::filesystem::path(basics.file).filename();
  if (!file.empty()) text += " · " + file;
  return fmt::format("{} · model {} · emmsp {}", text, basics.model, basics.version);
}

}  // namespace

std::vector<std::size_t> PageBasics::charted() const {
  std::vector<std::size_t> chosen;
  for (const std::span first : {at_most(most_charted, largest), at_most(most_charted, flagged)}) {
    for (const std::size_t i : first) {
      if (std::count(chosen.begin(), chosen.end(), i) == 0) chosen.push_back(i);
    }
  }
  return chosen;
}

SeriesPage::SeriesPage(std::string_view kind, const PageBasics& basics)
    : Page(title_of(kind, basics), subtitle_of(kind, basics)), basics_(basics) {}

/// Returns how many of the series there was room for.
std::size_t SeriesPage::add_table(const SeriesTable& layout, std::span<const std::size_t> series,
                                  std::size_t first_figure) {
  Texts columns = layout.columns;
  columns.insert(columns.begin(), "Series");
  table(columns, first_figure);
  const std::size_t limit = size() + table_bytes;
  std::size_t listed = 0;
  for (; listed < series.size() && size() < limit; ++listed) {
    Texts texts = layout.cells(series[listed]);
    texts.insert(texts.begin(), basics_.series[series[listed]].id);
    row({texts.begin(), texts.begin() + std::ssize(columns)});
  }
  return listed;
}

void SeriesPage::list_largest(const SeriesTable& layout) {
  add_table(layout, at_most(most_listed, basics_.largest), 1);
}

void SeriesPage::list_flagged(const SeriesTable& layout, std::string_view the_most) {
  const std::size_t count = basics_.flagged.size();
  if (count == 0) return;
  heading("Flagged series");
  if (count > most_listed)
    paragraph(fmt::format("Of the {} flagged series, these have {}.", count_text(count), the_most));
  add_table(layout, at_most(most_listed, basics_.flagged), 2);
}

void SeriesPage::list_all(const SeriesTable& layout) {
  if (basics_.largest.size() <= most_listed) return;
  heading("Every series");
  begin_fold("Show the table, the largest first");
  if (const std::size_t listed = add_table(layout, basics_.largest, 1);
      listed < basics_.largest.size()) {
    paragraph(
        fmt::format("The table stops after {} of the {} series. The command's output has them all.",
                    count_text(listed), count_text(basics_.series.size())));
  }
  end_fold();
}

void SeriesPage::chart_each(const std::function<void(std::size_t)>& add_charts) {
  for (const std::size_t i : basics_.charted()) {
    if (size() > chart_bytes) return;
    subheading(basics_.series[i].id);
    add_charts(i);
  }
}

void SeriesPage::add_list(Texts items) {
  if (items.size() > longest_list) {
    const std::size_t more = items.size() - longest_list;
    items.resize(longest_list);
    items.push_back(fmt::format("And {} more.", more));
  }
  list(items);
}

std::string SeriesPage::finish() {
  if (basics_.failed > 0) heading("Series that failed");
  add_list(basics_.failures);
  heading("Repairs and notes");
  if (basics_.notes.empty()) paragraph("None.");
  add_list(basics_.notes);
  if (basics_.reading.empty()) return html();
  begin_fold("How the file was read");
  facts(basics_.reading);
  end_fold();
  return html();
}

}  // namespace emmsp::pages
