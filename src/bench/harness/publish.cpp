#include "bench/harness/publish.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <utility>

#include "bench/harness/progress.hpp"
#include "core/stopwatch.hpp"
#include "core/wording.hpp"
#include "report/console.hpp"
#include "report/page.hpp"
#include "report/text.hpp"

namespace emmsp::bench {
namespace {

std::vector<std::string> columns_of(const std::vector<NamedRow>& rows) {
  std::vector<std::string> columns;
  for (const NamedRow& row : rows) {
    for (const NamedCell& field : row) {
      if (std::count(columns.begin(), columns.end(), field.column) == 0) {
        columns.push_back(field.column);
      }
    }
  }
  return columns;
}

/// For a person, timings are cut to the few digits that mean something.
std::vector<report::Cell> cells_of(const NamedRow& row, const std::vector<std::string>& columns,
                                   bool for_person) {
  std::vector<report::Cell> cells(columns.size());
  for (const NamedCell& field : row) {
    auto& cell = cells[std::find(columns.begin(), columns.end(), field.column) - columns.begin()];
    cell = std::visit([](const auto& value) { return report::Cell(value); }, field.value);
    if (for_person) cell.real = round_to_digits(cell.real, 3);
  }
  return cells;
}

void write_rows(const std::vector<NamedRow>& rows, report::Format format, report::Sink& sink) {
  const std::vector<std::string> columns = columns_of(rows);
  report::RowWriter writer(sink, format, columns);
  for (const NamedRow& row : rows)
    writer.write(cells_of(row, columns, format == report::Format::table));
  writer.finish();
}

std::string machine_line(const device::Description& machine) {
  return fmt::format("{}{}, {}, {}; emmsp {} on Kokkos {} {}",
                     machine.is_gpu ? machine.device + " with " : "", machine.cpu,
                     count_of(machine.threads, "host thread"), machine.instruction_set,
                     machine.version, machine.kokkos_version, machine.backend);
}

std::string wrapped_item(const std::string& sentence) {
  constexpr std::size_t width = 100;
  std::string text;
  std::string line = "-";
  std::istringstream words(sentence);
  for (std::string word; words >> word; line += " " + word) {
    if (line.size() + word.size() >= width) text += std::exchange(line, " ") + "\n";
  }
  return text + line + "\n";
}

void write_for_person(const Findings& findings, const device::Description& machine,
                      report::Sink& sink) {
  sink.write(findings.question + "\n" + report::printable(machine_line(machine)) + "\n");
  sink.write("\nVerdict\n");
  for (const std::string& sentence : findings.verdict) sink.write(wrapped_item(sentence));
  for (const Section& section : findings.sections) {
    if (section.rows.empty()) continue;
    sink.write("\n" + section.title + "\n");
    write_rows(section.rows, report::Format::table, sink);
  }
}

std::vector<NamedRow> flat_rows(const Findings& findings, const device::Description& machine) {
  std::vector<NamedRow> rows;
  for (const Section& section : findings.sections) {
    for (NamedRow row : section.rows) {
      row.insert(row.begin(), {"section", section.name});
      rows.push_back(std::move(row));
    }
  }
  const NamedRow description{{"backend", machine.backend},
                             {"device", machine.device},
                             {"cpu", machine.cpu},
                             {"threads", machine.threads},
                             {"instruction-set", machine.instruction_set},
                             {"kokkos", machine.kokkos_version},
                             {"version", machine.version}};
  // The first row names every column, which puts the description's after all the others.
  for (const std::string& column : columns_of(rows)) {
    const auto named = [&](const NamedCell& field) { return field.column == column; };
    if (std::none_of(rows[0].begin(), rows[0].end(), named)) rows[0].emplace_back(column, "");
  }
  for (NamedRow& row : rows) row.insert(row.end(), description.begin(), description.end());
  return rows;
}

long times_preempted() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nivcsw;
}

/// A thread with a core to itself is preempted a few times a second, and one without it at every
/// tick of the scheduler. The other threads then wait for it at each launch.
Findings run_watching_for_load(const std::function<Findings()>& benchmark, int threads) {
  const ProgressLines progress(std::chrono::seconds(2));
  const long before = times_preempted();
  const Stopwatch stopwatch;
  Findings findings = benchmark();
  if (static_cast<double>(times_preempted() - before) > 20 * threads * (stopwatch.seconds() + 1)) {
    findings.notes.emplace_back(
        "the threads had to share their cores, so these times may mislead. Run on an idle "
        "machine, or with fewer --threads.");
  }
  return findings;
}

}  // namespace

void write_findings(const Findings& findings, const device::Description& machine,
                    report::Format format, report::Sink& sink) {
  if (format == report::Format::table) return write_for_person(findings, machine, sink);
  write_rows(flat_rows(findings, machine), format, sink);
}

std::string findings_page(const Findings& findings, const device::Description& machine) {
  report::Page page(findings.question, machine_line(machine));
  page.heading("Verdict");
  page.list(findings.verdict);
  for (const std::string& note : findings.notes) page.paragraph("Note: " + note);
  for (const Section& section : findings.sections) {
    if (section.rows.empty()) continue;
    page.heading(section.title);
    for (const Chart& chart : section.charts) {
      std::visit([&](const auto& drawn) { page.add(drawn); }, chart);
    }
    const std::vector<std::string> columns = columns_of(section.rows);
    page.table(columns);
    for (const NamedRow& row : section.rows) page.row(cells_of(row, columns, true));
  }
  return page.html();
}

void publish(const report::Destination& destination, const std::function<Findings()>& benchmark) {
  report::Output output(destination.path);
  std::optional<report::Output> page;
  if (!destination.report.empty()) page.emplace(destination.report);

  const device::Description machine = device::describe();
  const Findings findings = run_watching_for_load(benchmark, machine.threads);
  const report::Format format = destination.format_for(output);
  if (format != report::Format::table) {
    for (const std::string& sentence : findings.verdict) report::tell("verdict", sentence);
  }
  write_findings(findings, machine, format, output);
  output.close();
  if (page) {
    page->write(findings_page(findings, machine));
    page->close();
    page->commit();
  }
  output.commit();

  if (report::verbosity() == report::Verbosity::quiet) return;
  for (const std::string& note : findings.notes) report::tell("note", note);
}

}  // namespace emmsp::bench
