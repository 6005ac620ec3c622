#include "commands/pages/series_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "commands/pages/phrases.hpp"
#include "commands/review.hpp"
#include "emmsp/emmsp.hpp"
#include "report/text.hpp"

namespace emmsp::commands::pages {
namespace {

// A series' charts take under 450 kB, so stopping at these sizes keeps a page under 2 MB.
constexpr std::size_t chart_bytes = 1'100'000;
constexpr std::size_t table_bytes = 200'000;
constexpr std::size_t longest_list = 30;

std::string title_of(std::string_view kind, const Caption& caption, const Dataset& dataset) {
  if (!caption.title.empty()) return caption.title;
  if (dataset.size() == 1) return fmt::format("{} of {}", kind, dataset.source(0).id);
  return fmt::format("{} of {} series", kind, count_text(dataset.size()));
}

std::string subtitle_of(std::string_view kind, Model model, const Caption& caption,
                        const Dataset& dataset) {
  std::string text = std::string(kind);
  if (!caption.unit.empty()) text += " in " + report::shorten(caption.unit, 120);
  const std::string file = std::filesystem::path(dataset.file().name).filename();
  if (!file.empty()) text += " · " + file;
  return fmt::format("{} · model {} · emmsp {}", text, model_name(model), version());
}

}  // namespace

SeriesPage::SeriesPage(std::string_view kind, Model model, const Caption& caption,
                       const Dataset& dataset)
    : Page(title_of(kind, caption, dataset), subtitle_of(kind, model, caption, dataset)),
      dataset_(dataset),
      notes_(dataset.file().notes) {}

bool SeriesPage::record(std::size_t i, const Outcome& outcome) {
  const std::string& id = dataset_.source(i).id;
  const auto named = [&](std::string_view text) {
    return dataset_.size() == 1 ? capitalized(std::string(text))
                                : fmt::format("{}: {}", report::shorten(id, 60), text);
  };
  for (const std::string& note : dataset_.notes(i, outcome)) {
    if (dataset_.size() > most_series_told) {
      many_notes_.add("", id, note);
    } else {
      notes_.push_back(named(note));
    }
  }
  if (dataset_.error(i, outcome).empty()) return true;
  const std::string_view error = bare_error(dataset_, i, outcome);
  if (++failures_ > most_series_told) {
    later_errors_.add("", id, error);
  } else {
    first_errors_.push_back(named(error));
  }
  return false;
}

void SeriesPage::chart_first(Order order, const PerSeries& add_charts) {
  for (const std::size_t i : order.first(std::min(order.size(), most_charted))) {
    if (size() > chart_bytes) return;
    if (std::count(charted_.begin(), charted_.end(), i) > 0) continue;
    charted_.push_back(i);
    subheading(dataset_.source(i).id);
    add_charts(i);
  }
}

void SeriesPage::list_all(Order order, const std::vector<std::string>& columns,
                          const PerSeries& add_row) {
  if (order.size() <= most_listed) return;
  heading("Every series");
  begin_fold("Show the table, the largest first");
  table(columns, 1);
  const std::size_t limit = size() + table_bytes;
  std::size_t listed = 0;
  while (listed < order.size() && size() < limit) add_row(order[listed++]);
  if (listed < order.size()) {
    paragraph(
        fmt::format("The table stops after {} of the {} series. The command's output has them all.",
                    count_text(listed), count_text(dataset_.size())));
  }
  end_fold();
}

void SeriesPage::add_list(std::vector<std::string> items) {
  if (items.size() > longest_list) {
    const std::size_t more = items.size() - longest_list;
    items.resize(longest_list);
    items.push_back(fmt::format("And {} more.", more));
  }
  list(items);
}

std::string SeriesPage::finish() {
  if (failures_ > 0) heading("Series that failed");
  for (std::string& line : later_errors_.lines()) first_errors_.push_back(std::move(line));
  add_list(first_errors_);
  heading("Repairs and notes");
  for (std::string& line : many_notes_.lines()) notes_.push_back(std::move(line));
  if (notes_.empty()) paragraph("None.");
  add_list(notes_);
  report::Facts reading;
  for (const io::Fact& fact : dataset_.file().facts) {
    const bool is_told_above = fact.key == "repairs" || fact.key == "error";
    if (!is_told_above && reading.size() < longest_list) reading.emplace_back(fact.key, fact.value);
  }
  if (reading.empty()) return html();
  begin_fold("How the file was read");
  facts(reading);
  end_fold();
  return html();
}

}  // namespace emmsp::commands::pages
