#include "batch/worker.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <optional>

#include "batch/base/log.hpp"
#include "batch/store/figures.hpp"
#include "batch/store/merge.hpp"
#include "commands/review.hpp"
#include "core/stopwatch.hpp"
#include "device/runtime.hpp"

namespace emmsp::batch {
namespace {

using commands::Slice;

/// Chooses the size of the next slice of series from the time that the last one took. It aims at a
/// second: enough work to keep a GPU busy, and little to lose if the process is stopped.
class SliceBudget {
 public:
  [[nodiscard]] double cost() const { return cost_; }

  void learn(double cost, double seconds, std::size_t bytes) {
    constexpr double most_growth = 4;
    constexpr double slice_seconds = 1;
    constexpr double slice_bytes = 8e6;
    cost_ = std::min({most_growth * std::max(cost, cost_), cost * slice_seconds / seconds,
                      cost * slice_bytes / static_cast<double>(bytes)});
  }

 private:
  double cost_ = 0;
};

/// Formats a slice's rows as CSV, and appends them to the text of their series.
struct RowsBySeries final : commands::RowSink {
  class SplittingBuilder final : public commands::TextRowBuilder {
   public:
    explicit SplittingBuilder(RowsBySeries& rows) : TextRowBuilder(rows.writer), rows_(rows) {}

    RowBuilder& id(commands::SeriesLabel series) override {
      if (series.number != current_) hand_over();
      current_ = series.number;
      return TextRowBuilder::id(series);
    }

    void hand_over() {
      rows_.writer.finish();
      if (current_ >= 0) rows_.texts[current_ - rows_.first] += rows_.pending.text;
      rows_.pending.text.clear();
    }

   private:
    RowsBySeries& rows_;
    std::int64_t current_ = -1;
  };

  explicit RowsBySeries(const Settings& settings)
      : writer(pending, report::Format::csv, results_columns(settings), false) {}

  void write(std::size_t count, std::size_t /*rows_each*/, const WriteBlock& write_block) override {
    SplittingBuilder builder(*this);
    write_block(0, count, builder);
    builder.hand_over();
  }

  report::StringSink pending;
  report::RowWriter writer;
  std::size_t first = 0;           ///< The number of the slice's first series.
  std::vector<std::string> texts;  ///< For each of its series.
};

/// Puts each slice in the journal as one record, and tells of its notes on standard error.
class JournalSink final : public commands::ResultSink {
 public:
  JournalSink(const Catalog& catalog, std::span<const std::size_t> series, const Settings& settings,
              JournalWriter& journal)
      : catalog_(catalog),
        series_(series),
        settings_(settings),
        journal_(journal),
        progress_(journal.name().text(), series.size()) {}

  /// The series that are still to do.
  [[nodiscard]] std::span<const std::size_t> rest() const { return series_.subspan(finished_); }

  commands::RowSink* open(commands::OutputTable table,
                          const commands::OutputColumns& /*columns*/) override {
    return table == commands::OutputTable::main ? &rows_ : nullptr;
  }

  std::size_t slice_size(std::size_t most) override {
    stopwatch_ = {};
    std::size_t size = 0;
    for (cost_ = 0; size < most && (size == 0 || cost_ < budget_.cost()); ++size)
      cost_ += catalog_.cost(rest()[size], settings_.options.model);
    return size;
  }

  void on_outcome(const Slice& slice, std::size_t i, const Outcome& outcome) override {
    const auto [dataset, index] = slice.places[i];
    const std::size_t number = catalog_.input_of(rest()[i]);
    const InputFile& input = catalog_.inputs()[number];
    const std::size_t position = rest()[i] - catalog_.first_of(number);
    if (position == 0) review_.add_file(*dataset);
    const bool failed = review_.add(*dataset, index, outcome, input.series.size() > 1);
    entries_.push_back({number, position, failed, {}});
    rows_.first = slice.first;
    const grid::TimedSeries& source = slice.source(i);
    const std::string error = source.error.empty() ? outcome.error : source.error.text();
    rows_.texts.push_back(failed ? failure_row(input, source.id, error) : "");
  }

  void on_backtests(std::span<const Backtest> backtests) override {
    for (std::size_t i = 0; i < backtests.size(); ++i) {
      if (entries_[i].failed) continue;
      rows_.texts[i] = figures_text(score_rows(backtests[i], settings_.scores));
    }
  }

  void on_contributions(std::span<const std::vector<double>> contributions) override {
    for (std::size_t i = 0; i < contributions.size(); ++i) {
      if (!entries_[i].failed) rows_.texts[i].insert(0, contribution_text(contributions[i]));
    }
  }

  void on_slice_done(const Slice& /*slice*/) override {
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      entries_[i].rows = rows_.texts[i];
      journal_.add(entries_[i]);
    }
    const double seconds = stopwatch_.seconds();
    budget_.learn(cost_, seconds, journal_.flush());
    progress_.update(finished_ += entries_.size());
    entries_.clear();
    rows_.texts.clear();
  }

  /// Returns how many series failed.
  std::size_t conclude() {
    review_.conclude();
    return review_.failures();
  }

 private:
  const Catalog& catalog_;
  std::span<const std::size_t> series_;
  const Settings& settings_;
  JournalWriter& journal_;
  ProgressLog progress_;
  commands::Review review_{catalog_.size(), catalog_.inputs().size()};
  std::size_t finished_ = 0;
  SliceBudget budget_;
  // These are about the slice under way.
  double cost_ = 0;
  Stopwatch stopwatch_;
  std::vector<JournalEntry> entries_;
  RowsBySeries rows_{settings_};
};

/// The series to read from one input.
struct InputPart {
  std::size_t input = 0;
  std::vector<std::size_t> positions;
  std::optional<commands::Dataset> dataset;
};

/// Takes several small files at once, so that threads can read them in parallel and one slice can
/// hold series from many files.
std::deque<InputPart> next_inputs(const Catalog& catalog, std::span<const std::size_t> rest) {
  constexpr std::uint64_t rows_at_a_time = 4'000'000;
  constexpr std::size_t files_at_a_time = 4096;
  std::deque<InputPart> parts;
  std::uint64_t rows = 0;
  for (const std::size_t series : rest) {
    const std::size_t input = catalog.input_of(series);
    if (parts.empty() || parts.back().input != input) {
      if (rows >= rows_at_a_time || parts.size() == files_at_a_time) break;
      parts.emplace_back().input = input;
    }
    parts.back().positions.push_back(series - catalog.first_of(input));
    rows += catalog.rows(series);
  }
  return parts;
}

/// The part's series, and those that its input's pool learns from.
std::vector<std::size_t> positions_to_read(const InputPart& part, const InputFile& input,
                                           const Settings& settings) {
  if (!uses_pool(settings)) return part.positions;
  std::vector<std::uint64_t> id_hashes(input.series.size());
  std::ranges::transform(input.series, id_hashes.begin(), &SeriesEntry::id_hash);
  std::vector<std::size_t> positions;
  std::ranges::set_union(part.positions, commands::pool_candidates(id_hashes),
                         std::back_inserter(positions));
  return positions;
}

}  // namespace

std::size_t work(const Catalog& catalog, const IdPrefixes& prefixes,
                 std::span<const std::size_t> series, const Settings& settings,
                 JournalWriter& journal) {
  const commands::Verb& verb =
      settings.is_backtest ? commands::backtest_verb : commands::forecast_verb;
  JournalSink sink(catalog, series, settings, journal);
  while (!sink.rest().empty()) {
    std::deque<InputPart> parts = next_inputs(catalog, sink.rest());
    commands::SeriesSource source{std::vector<const commands::Dataset*>(parts.size()), false};
    source.own.resize(parts.size());
    device::for_each_on_host("emmsp::batch::read", parts.size(), [&](std::size_t i) {
      InputPart& part = parts[i];
      const InputFile& input = catalog.inputs()[part.input];
      const std::vector<std::size_t> read = positions_to_read(part, input, settings);
      for (const std::size_t position : part.positions)
        source.own[i].push_back(std::ranges::lower_bound(read, position) - read.begin());
      source.datasets[i] =
          &part.dataset.emplace(catalog.read(part.input, read), settings, verb.reach,
                                [&](std::string& id) { prefixes.apply(input, id); });
    });
    verb.run({settings, std::move(source), sink});
  }
  return sink.conclude();
}

}  // namespace emmsp::batch
