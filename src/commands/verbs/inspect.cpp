// The verbs that only show what was read.
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <mutex>

#include "commands/verbs/verbs.hpp"
#include "core/pipeline.hpp"
#include "device/plain_threads.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {
namespace {

/// "24,168", or with several kinds "24 (400 series); none (14 series)".
std::string describe_periods(const Dataset& dataset) {
  std::map<std::vector<int>, int> counts;
  std::mutex counting;
  const auto count_block = [&](std::size_t begin, std::size_t end) {
    std::map<std::vector<int>, int> own;
    for (const Series& series : dataset.series().subspan(begin, end - begin)) {
      if (!series.values.empty()) ++own[find_periods(series)];
    }
    const std::lock_guard lock(counting);
    for (const auto& [periods, count] : own) counts[periods] += count;
  };
  const std::size_t bytes_each = dataset.file().values.size() * sizeof(double) / dataset.size();
  for_blocks(device::plain_threads(), dataset.size(), bytes_each, count_block);
  if (counts.size() == 1) return periods_text(counts.begin()->first);
  std::string text;
  for (const auto& [periods, count] : counts)
    text += fmt::format("{}{} ({} series)", text.empty() ? "" : "; ", periods_text(periods), count);
  return text;
}

/// The first of the reader's notes and errors.
void write_repairs(const Dataset& dataset, RowBuilder& row) {
  constexpr std::size_t most = 50;
  std::size_t count = 0;
  const auto add = [&](const char* key, const std::string& id, const Message& message) {
    if (++count > most) return;
    const std::string name = id.empty() || dataset.size() == 1 ? "" : id + ": ";
    row.text(key).text(name + message.text(dataset.wording())).end();
  };
  for (const Message& note : dataset.file().notes) add("repairs", "", note);
  for (const grid::TimedSeries& series : dataset.file().series) {
    for (const Message& note : series.notes) add("repairs", series.id, note);
    if (!series.error.empty()) add("error", series.id, series.error);
  }
  if (count == 0) row.text("repairs").text("none").end();
  if (count > most) row.text("repairs").text(fmt::format("and {} more", count - most)).end();
}

void run_inspect(const Runner& run) {
  using Type = OutputColumn::Type;
  RowSink& rows = run.open({{"key", Type::text}, {"value", Type::text}});
  run.for_slices(0, [&](const Slice& slice) {
    for (std::size_t i = 0; i < slice.series.size(); ++i) run.sink.on_outcome(slice, i, {});
  });
  const std::string periods = describe_periods(run.dataset());
  rows.write(1, 1, [&](auto, auto, RowBuilder& row) {
    for (const io::Fact& fact : run.dataset().file().facts)
      row.text(fact.key).text(fact.value).end();
    write_repairs(run.dataset(), row);
    row.text("periods").text(periods).end();
  });
  rows.finish();
}

void write_factor(double value, const std::vector<std::string>& words, RowBuilder& row) {
  if (words.empty()) {
    row.real(value);
  } else {
    row.text(std::isnan(value) ? std::string_view() : words[static_cast<std::size_t>(value)]);
  }
}

/// Every point of every series, and after them the rows that only the factors have.
void run_read(const Runner& run) {
  using Type = OutputColumn::Type;
  const io::Data& data = run.dataset().file();
  OutputColumns columns{{"unique_id", Type::id}, {"ds", Type::time}, {"y"}};
  for (std::size_t f = 0; f < data.factors.size(); ++f)
    columns.push_back(
        {data.factor_names[f], data.factor_words[f].empty() ? Type::real : Type::text});
  RowSink& rows = run.open(columns);
  run.for_slices(sizeof(Outcome), [&](const Slice& slice) {
    const auto write = [&](std::size_t i, const Outcome& /*outcome*/, RowBuilder& row) {
      const grid::TimedSeries& series = slice.source(i);
      if (!series.error.empty()) return;
      const SeriesLabel label = slice.label(i);
      const std::size_t known = series.values.size(), index = slice.places[i].index;
      const std::size_t points = data.factors.empty() ? known : data.factor(index, 0).size();
      for (std::size_t t = 0; t < points; ++t) {
        if (series.timeline.is_skipped(static_cast<std::int64_t>(t))) continue;
        row.id(label).time(series.timeline, t).real(t < known ? series.values[t] : NAN);
        for (std::size_t f = 0; f < data.factors.size(); ++f)
          write_factor(data.factor(index, f)[t], data.factor_words[f], row);
        row.end();
      }
    };
    run.add(slice, std::vector<Outcome>(slice.series.size()), rows, write);
  });
  rows.finish();
}

void run_years(const Runner& run) {
  using Type = OutputColumn::Type;
  RowSink& rows = run.open({{"first", Type::integer}, {"last", Type::integer}});
  rows.write(run.dataset().size(), 1, [&](std::size_t begin, std::size_t end, RowBuilder& row) {
    for (std::size_t i = begin; i < end; ++i) {
      const Series& series = run.dataset().series()[i];
      const calendar::Timeline& timeline = run.dataset().source(i).timeline;
      if (series.values.empty() || !timeline.has_stamps()) continue;
      const auto last = std::ssize(series.values) + find_horizon(series, run.settings.options);
      row.integer(calendar::date_of(timeline.local_time(0)).year);
      row.integer(calendar::date_of(timeline.local_time(last)).year).end();
    }
  });
  rows.finish();
}

}  // namespace

const Verb inspect_verb{"inspect", Reach::history, false, run_inspect};
const Verb read_verb{"read", Reach::history, false, run_read};
const Verb years_verb{"years", Reach::history, false, run_years};

}  // namespace emmsp::commands
