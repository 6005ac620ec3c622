#include "commands/reports/basics.hpp"

#include <fmt/core.h>

#include "commands/note_tally.hpp"
#include "commands/reports/reports.hpp"
#include "commands/reports/statistics.hpp"
#include "commands/review.hpp"
#include "core/wording.hpp"
#include "emmsp/emmsp.hpp"
#include "report/text.hpp"

namespace emmsp::commands {

pages::PageBasics page_basics(const Dataset& dataset, Model model, const Caption& caption,
                              const std::function<const Outcome&(std::size_t)>& outcome_of) {
  pages::PageBasics basics{.title = caption.title,
                           .unit = caption.unit,
                           .file = dataset.file().name,
                           .model = model_name(model),
                           .version = version(),
                           .series = dataset.file().series};
  for (const Message& note : dataset.file().notes)
    basics.notes.push_back(note.text(dataset.wording()));
  NoteTally many_notes;
  NoteTally later_failures;
  std::vector<double> sizes(dataset.size(), NAN);
  for (std::size_t i = 0; i < dataset.size(); ++i) {
    const Outcome& outcome = outcome_of(i);
    const std::string& id = dataset.source(i).id;
    const auto add = [&](const Message& message, std::size_t count, auto& lines, NoteTally& tally) {
      if (count > most_series_told) return tally.add("", id, message);
      const std::string text = message.text(dataset.wording());
      lines.push_back(dataset.size() == 1 ? capitalized(text)
                                          : fmt::format("{}: {}", report::shorten(id, 60), text));
    };
    for (const Message& note : dataset.notes(i, outcome))
      add(note, dataset.size(), basics.notes, many_notes);
    if (dataset.error(i, outcome).empty()) {
      if (dataset.role(i) != Dataset::Role::input_total)
        sizes[i] = recent_size(dataset.source(i).values);
    } else {
      add(dataset.error(i, outcome), ++basics.failed, basics.failures, later_failures);
    }
  }
  basics.largest = largest_first(sizes);
  for (std::string& line : many_notes.lines(dataset.wording()))
    basics.notes.push_back(std::move(line));
  for (std::string& line : later_failures.lines(dataset.wording()))
    basics.failures.push_back(std::move(line));
  for (const io::Fact& fact : dataset.file().facts)
    basics.reading.emplace_back(fact.key, fact.value);
  return basics;
}

std::string tune_page(const Dataset& dataset, const Caption& caption,
                      std::span<const Tuning> tunings) {
  const auto outcome_of = [&](std::size_t i) -> const Outcome& { return tunings[i]; };
  return pages::draw(page_basics(dataset, Model::classic, caption, outcome_of), tunings);
}

}  // namespace emmsp::commands
