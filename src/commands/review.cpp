#include "commands/review.hpp"

#include <fmt/core.h>

#include "report/console.hpp"
#include "report/text.hpp"

namespace emmsp::commands {
namespace {

using report::printable;
using report::Verbosity;

std::string series_prefix(const Dataset& dataset, std::size_t i, bool file_has_several) {
  return file_has_several ? "series '" + printable(dataset.source(i).id) + "': " : "";
}

bool summarizes(std::size_t count) {
  return count > most_series_told && report::verbosity() != Verbosity::verbose;
}

}  // namespace

Review::Review(std::size_t series, std::size_t files, bool writes_csv)
    : summarizes_series_(summarizes(series)),
      summarizes_files_(summarizes(files)),
      writes_csv_(writes_csv) {}

void Review::add_file(const Dataset& dataset) {
  const std::string& file = dataset.file().name;
  for (const Message& note : dataset.file().notes) {
    if (summarizes_files_) {
      file_notes_.add(file, file, note);
    } else {
      report::tell_note(fmt::format("{}: {}", file, note.text()));
    }
  }
}

void Review::add_notes(const Dataset& dataset, std::size_t i, const Outcome& outcome,
                       bool file_has_several) {
  const std::string& file = dataset.file().name;
  const std::string& id = dataset.source(i).id;
  std::vector<Message> notes = dataset.notes(i, outcome);
  if (writes_csv_ && report::is_formula(id)) {
    notes.emplace_back(
        "CSV puts an apostrophe before this id, so that no spreadsheet runs it as a formula; "
        "remove that before a join, or write JSON, which keeps the id");
  }
  for (const Message& note : notes) {
    if (summarizes_series_) {
      notes_.add(file, id, note);
    } else {
      report::tell_note(
          fmt::format("{}: {}{}", file, series_prefix(dataset, i, file_has_several), note.text()));
    }
  }
}

bool Review::add(const Dataset& dataset, std::size_t i, const Outcome& outcome,
                 bool file_has_several) {
  add_notes(dataset, i, outcome, file_has_several);
  if (dataset.error(i, outcome).empty()) return false;
  if (summarizes(++failures_)) {
    later_errors_.add(dataset.file().name, dataset.source(i).id, dataset.error(i, outcome));
  } else {
    report::tell_error(failure_message(dataset, i, outcome, file_has_several));
  }
  return true;
}

void Review::conclude() const {
  for (const std::string& line : file_notes_.lines({}, "files")) report::tell_note(line);
  for (const std::string& line : notes_.lines()) report::tell_note(line);
  if (!summarizes(failures_)) return;
  report::tell_error(fmt::format("{} more failed, grouped below by cause. --verbose lists each.",
                                 failures_ - most_series_told));
  for (const std::string& line : later_errors_.lines()) report::tell_error(printable(line));
}

std::string failure_message(const Dataset& dataset, std::size_t i, const Outcome& outcome,
                            bool file_has_several) {
  const std::string series = series_prefix(dataset, i, file_has_several);
  // The reader's errors name the file themselves.
  if (!dataset.source(i).error.empty())
    return series + dataset.source(i).error.text(dataset.wording());
  return printable(fmt::format("{}: {}{}", dataset.file().name, series, outcome.error));
}

}  // namespace emmsp::commands
