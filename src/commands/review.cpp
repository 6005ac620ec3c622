#include "commands/review.hpp"

#include <fmt/core.h>

#include "report/console.hpp"

namespace emmsp::commands {

void tell_file_notes(const Dataset& dataset) {
  for (const std::string& note : dataset.file().notes) {
    report::tell(note_label, dataset.file().name + ": " + note);
  }
}

std::string review(const Dataset& dataset, std::size_t i, const Outcome& outcome,
                   bool file_has_several) {
  const grid::TimedSeries& source = dataset.source(i);
  const std::string& file = dataset.file().name;
  const std::string series = file_has_several ? "series '" + source.id + "': " : "";
  for (const std::string& note : dataset.notes(i, outcome)) {
    report::tell(note_label, fmt::format("{}: {}{}", file, series, note));
  }
  const std::string& error = dataset.error(i, outcome);
  if (error.empty()) return "";
  // The reader's errors name the file themselves.
  return (source.error.empty() ? file + ": " : "") + series + error;
}

}  // namespace emmsp::commands
