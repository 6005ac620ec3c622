#include "commands/series_page.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "emmsp/emmsp.hpp"
#include "report/text.hpp"

namespace emmsp::commands {
namespace {

// A series' charts take under 400 kB, so stopping at these sizes keeps a page under 2 MB.
constexpr std::size_t overview_bytes = 500'000;
constexpr std::size_t chart_bytes = 1'300'000;
constexpr std::size_t most_charted = 12;
constexpr std::size_t longest_list = 30;

std::string file_name(const Dataset& dataset) {
  return std::filesystem::path(dataset.file().name).filename();
}

std::string subject(const Dataset& dataset) {
  return dataset.size() == 1 ? dataset.source(0).id : fmt::format("{} series", dataset.size());
}

}  // namespace

SeriesPage::SeriesPage(std::string_view kind, std::string_view method, const Caption& caption,
                       const Dataset& dataset)
    : Page(caption.title.empty() ? fmt::format("{} of {}", kind, subject(dataset)) : caption.title,
           fmt::format("{}{} · {} · emmsp {}",
                       caption.unit.empty() ? "" : "In " + caption.unit + " · ", file_name(dataset),
                       method, version())),
      dataset_(dataset) {}

void SeriesPage::overview(const std::vector<std::string>& columns, const PerSeries& add_rows) {
  if (dataset_.size() == 1) return;
  heading("Every series");
  table(columns);
  std::size_t i = 0;
  for (; i < dataset_.size() && size() < overview_bytes; ++i) {
    if (!failed(i)) add_rows(i);
  }
  if (i == dataset_.size()) return;
  paragraph(fmt::format("The table stops after {} series. The command's output has them all.", i));
}

std::vector<std::size_t> SeriesPage::charted() const {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < dataset_.size() && chosen.size() < most_charted; ++i) {
    if (!failed(i)) chosen.push_back(i);
  }
  return chosen;
}

std::string SeriesPage::finish(const PerSeries& add_charts) {
  std::size_t count = 0;
  for (const std::size_t i : charted()) {
    if (size() > chart_bytes) break;
    if (dataset_.size() > 1) heading(dataset_.source(i).id);
    add_charts(i);
    ++count;
  }
  if (count < dataset_.size()) {
    paragraph(fmt::format("{} of the {} series are charted.", count, dataset_.size()));
  }
  add_reading();
  return html();
}

void SeriesPage::add_list(std::vector<std::string> items) {
  if (items.size() > longest_list) {
    const std::size_t more = items.size() - longest_list;
    items.resize(longest_list);
    items.push_back(fmt::format("And {} more, which the command printed.", more));
  }
  list(items);
}

void SeriesPage::add_reading() {
  std::vector<std::string> notes = dataset_.file().notes;
  std::vector<std::string> failures;
  for (std::size_t i = 0; i < dataset_.size(); ++i) {
    const std::string prefix =
        dataset_.size() > 1 ? report::shorten(dataset_.source(i).id, 60) + ": " : "";
    for (const std::string& note : dataset_.notes(i, *outcomes_[i])) notes.push_back(prefix + note);
    if (failed(i)) failures.push_back(prefix + dataset_.error(i, *outcomes_[i]));
  }
  if (!failures.empty()) heading("Series that failed");
  add_list(std::move(failures));
  heading("How the file was read");
  report::Facts reading;
  for (const io::Fact& fact : dataset_.file().facts) {
    if (reading.size() < 2 * longest_list) reading.emplace_back(fact.key, fact.value);
  }
  facts(reading);
  heading("Repairs and notes");
  if (notes.empty()) paragraph("None.");
  add_list(std::move(notes));
}

}  // namespace emmsp::commands
