#include "batch/worker.hpp"

#include <algorithm>
#include <deque>
#include <optional>

#include "batch/log.hpp"
#include "batch/store/figures.hpp"
#include "batch/store/merge.hpp"
#include "commands/columns.hpp"
#include "commands/review.hpp"
#include "core/stopwatch.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::batch {
namespace {

/// This process's series of one input.
struct Holding {
  std::size_t input = 0;
  std::vector<std::size_t> positions;
  std::optional<commands::Dataset> dataset;
};

struct Task {
  const Holding* holding;
  std::size_t index;  ///< In the holding.
};

/// Chooses the size of the next chunk of series from the time that the last one took. It aims at a
/// second: enough work to keep a GPU busy, and little to lose if the process is stopped.
class Pace {
 public:
  [[nodiscard]] double cost() const { return cost_; }

  void learn(double cost, double seconds, std::size_t bytes) {
    constexpr double most_growth = 4;
    constexpr double chunk_seconds = 1;
    constexpr double chunk_bytes = 8e6;
    cost_ = std::min({most_growth * std::max(cost, cost_), cost * chunk_seconds / seconds,
                      cost * chunk_bytes / static_cast<double>(bytes)});
  }

 private:
  double cost_ = 0;
};

class Worker {
 public:
  Worker(const Catalog& catalog, const IdPrefixes& prefixes, std::span<const std::size_t> series,
         const Settings& settings, JournalWriter& journal)
      : catalog_(catalog),
        prefixes_(prefixes),
        series_(series),
        settings_(settings),
        journal_(journal),
        progress_(journal.name().text(), series.size()) {}

  std::size_t run() {
    while (finished_ < series_.size()) {
      const std::deque<Holding> holdings = read_next_inputs();
      std::vector<Task> tasks;
      for (const Holding& holding : holdings) {
        for (std::size_t i = 0; i < holding.positions.size(); ++i) tasks.push_back({&holding, i});
      }
      for (std::span<const Task> rest = tasks; !rest.empty();) rest = rest.subspan(run_chunk(rest));
    }
    review_.conclude();
    return review_.failures();
  }

 private:
  /// Reads several small files at once, so that threads can read them in parallel and one chunk can
  /// hold series from many files.
  [[nodiscard]] std::deque<Holding> read_next_inputs() const {
    constexpr std::uint64_t rows_at_a_time = 4'000'000;
    constexpr std::size_t files_at_a_time = 4096;
    std::deque<Holding> holdings;
    std::uint64_t rows = 0;
    for (const std::size_t series : series_.subspan(finished_)) {
      const std::size_t input = catalog_.input_of(series);
      if (holdings.empty() || holdings.back().input != input) {
        if (rows >= rows_at_a_time || holdings.size() == files_at_a_time) break;
        holdings.emplace_back().input = input;
      }
      holdings.back().positions.push_back(series - catalog_.first_of(input));
      rows += catalog_.rows(series);
    }
    device::for_each_on_host("emmsp::batch::read", holdings.size(), [&](std::size_t i) {
      Holding& holding = holdings[i];
      io::Data data = catalog_.read(holding.input, holding.positions);
      for (grid::TimedSeries& series : data.series)
        prefixes_.apply(catalog_.inputs()[holding.input], series.id);
      holding.dataset.emplace(
          std::move(data), settings_,
          settings_.is_backtest ? commands::Reach::history : commands::Reach::future);
    });
    return holdings;
  }

  /// Does one chunk from the front of `tasks` and journals it. Returns the chunk's length.
  std::size_t run_chunk(std::span<const Task> tasks) {
    const Stopwatch stopwatch;
    std::vector<Series> chunk;
    double cost = 0;
    for (const Task& task : tasks) {
      if (cost >= pace_.cost() && !chunk.empty()) break;
      cost += catalog_.cost(series_[finished_ + chunk.size()], settings_.options.model);
      chunk.push_back(task.holding->dataset->series()[task.index]);
    }
    if (settings_.is_backtest) {
      BacktestOptions wishes = settings_.backtest;
      wishes.crps =
          std::ranges::count(settings_.scores, &Score::crps, &commands::ExtraScore::figure) > 0;
      record_all(tasks, backtest(chunk, settings_.options, wishes));
    } else {
      record_all(tasks, forecast(chunk, settings_.options));
    }
    const double seconds = stopwatch.seconds();
    pace_.learn(cost, seconds, journal_.flush());
    progress_.update(finished_ += chunk.size());
    return chunk.size();
  }

  template <class Result>
  void record_all(std::span<const Task> tasks, const std::vector<Result>& results) {
    for (std::size_t i = 0; i < results.size(); ++i) record(tasks[i], results[i]);
  }

  void write(const grid::TimedSeries& source, const Forecast& result) {
    commands::write_forecast(source, result, rows_);
  }

  void write(const grid::TimedSeries& source, const Backtest& result) {
    const std::vector<commands::ScoreRow> scores = commands::score_rows(result, settings_.scores);
    text_.text = figures_text(scores);
    for (const commands::ScoreRow& row : scores) rows_.write(commands::score_cells(source.id, row));
  }

  template <class Result>
  void record(const Task& task, const Result& result) {
    const commands::Dataset& dataset = *task.holding->dataset;
    const Input& input = catalog_.inputs()[task.holding->input];
    const std::size_t position = task.holding->positions[task.index];
    if (position == 0) review_.add_file(dataset);
    const bool failed = review_.add(dataset, task.index, result, input.series.size() > 1);
    const grid::TimedSeries& source = dataset.source(task.index);
    if (failed) {
      text_.text = failure_row(input, source.id, dataset.error(task.index, result));
    } else {
      text_.text.clear();
      write(source, result);
      rows_.finish();
    }
    journal_.add({task.holding->input, position, failed, text_.text});
  }

  const Catalog& catalog_;
  const IdPrefixes& prefixes_;
  std::span<const std::size_t> series_;
  const Settings& settings_;
  JournalWriter& journal_;
  ProgressLog progress_;
  Pace pace_;
  report::StringSink text_;
  report::RowWriter rows_{text_, report::Format::csv, settings_.columns(), false};
  std::size_t finished_ = 0;
  commands::Review review_{catalog_.size(), catalog_.inputs().size()};
};

}  // namespace

std::size_t work(const Catalog& catalog, const IdPrefixes& prefixes,
                 std::span<const std::size_t> series, const Settings& settings,
                 JournalWriter& journal) {
  return Worker(catalog, prefixes, series, settings, journal).run();
}

}  // namespace emmsp::batch
