// The one runner. The command, Python and a batch's worker differ only in their source of series
// and their sink for results.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "commands/dataset.hpp"
#include "commands/rows.hpp"
#include "commands/split_ids.hpp"

namespace emmsp::commands {

struct SeriesSource {
  std::vector<const Dataset*> datasets;  ///< Several only in a batch, whose files may be small.
  bool is_whole = true;  ///< False for a part of a batch, whose merge adds the rows about all.
  /// For each dataset of such a part, the ascending indices of its own series. The others were read
  /// only for the pool.
  std::vector<std::vector<std::size_t>> own{};

  [[nodiscard]] std::size_t count_in(std::size_t dataset) const {
    return is_whole ? datasets[dataset]->size() : own[dataset].size();
  }
};

/// The series of one call to the library.
struct Slice {
  struct SeriesPlace {
    const Dataset* dataset;
    std::size_t index;
  };

  std::size_t first = 0;  ///< Its first series' number in the run.
  std::vector<SeriesPlace> places;
  std::span<const Series> series;
  Options options;  ///< The user's, reporting progress as this slice's share of the run.

  [[nodiscard]] const grid::TimedSeries& source(std::size_t i) const {
    return places[i].dataset->source(places[i].index);
  }
  [[nodiscard]] SeriesLabel label(std::size_t i) const {
    return {static_cast<std::int64_t>(first + i), source(i).id,
            places[i].dataset->key(places[i].index)};
  }
};

/// A backtest has a second table, of its predictions.
enum class OutputTable { main, predictions };

/// For each slice a sink hears of every series' outcome, then of the results, then gets the rows,
/// and last hears that the slice is done. It may end the run by throwing.
class ResultSink {
 public:
  enum class Stage { rows, page };

  virtual ~ResultSink() = default;

  /// Null if that table is not wanted. The sink owns it.
  virtual RowSink* open(OutputTable table, const OutputColumns& columns) = 0;

  /// The notes and any error of the slice's series i.
  virtual void on_outcome(const Slice& slice, std::size_t i, const Outcome& outcome) = 0;
  virtual void on_forecasts(const Slice& /*slice*/, const PanelForecast& /*forecasts*/) {}
  virtual void on_backtests(std::span<const Backtest> /*backtests*/) {}
  /// What each series of a batch's part adds to the totals, which the merge makes.
  virtual void on_contributions(std::span<const std::vector<double>> /*contributions*/) {}
  virtual void on_slice_done(const Slice& /*slice*/) {}
  virtual void on_progress(Stage /*stage*/, double /*share*/) {}

  /// Lets a sink ask for less than `most` series in the next slice.
  virtual std::size_t slice_size(std::size_t most) { return most; }

  [[nodiscard]] virtual bool wants_page() const { return false; }
  virtual void on_page(const std::string& /*html*/) {}
};

/// What a verb works with. It cuts the series into slices, and passes their results to the sink.
class Runner {
 public:
  Runner(const Settings& user_settings, SeriesSource series_source, ResultSink& result_sink)
      : settings(user_settings), source(std::move(series_source)), sink(result_sink) {}

  /// For pages and for rows about a whole input, which come from one dataset.
  [[nodiscard]] const Dataset& dataset() const { return *source.datasets.front(); }

  /// Calls `work` on one slice after another, which bounds the memory that results of about
  /// `bytes_each` hold while they wait to be written.
  void for_slices(std::size_t bytes_each, const std::function<void(const Slice&)>& work) const;

  /// The main table. If the sink does not want it, its rows are never made.
  [[nodiscard]] RowSink& open(const OutputColumns& columns) const;

  /// A backtest's second table, or null.
  [[nodiscard]] RowSink* open_predictions(const OutputColumns& columns) const;

  /// Passes on the outcomes of a slice's results, and has `write(i, result, rows)` give their rows.
  template <class Result, class Write>
  void add(const Slice& slice, const std::vector<Result>& results, RowSink& rows,
           const Write& write) const {
    constexpr std::size_t usual_rows = 20;
    for (std::size_t i = 0; i < results.size(); ++i) sink.on_outcome(slice, i, results[i]);
    if constexpr (std::is_same_v<Result, Backtest>) sink.on_backtests(results);
    rows.write(results.size(), usual_rows,
               [&](std::size_t begin, std::size_t end, RowBuilder& row) {
                 for (std::size_t i = begin; i < end; ++i) write(i, results[i], row);
               });
  }

  /// The user's options, reporting their progress as the page's.
  [[nodiscard]] Options page_options() const;

  const Settings& settings;
  const SeriesSource source;
  ResultSink& sink;

 private:
  mutable std::unique_ptr<RowSink> pivot_;
  mutable std::deque<SplitIdSink> tables_;
};

/// What a command does to its series. verbs/ defines them.
struct Verb {
  std::string_view name;
  Reach reach = Reach::future;
  bool runs_model = true;
  void (*run)(const Runner&) = nullptr;
  std::string_view idle_options{};  ///< Those of a plan that mean nothing to it, between spaces.
};

/// Throws a usage error if one of the verb's idle options was given.
void refuse_idle_options(const Verb& verb, const Settings& settings);

/// The naive models never start Kokkos, so they need no GPU.
inline bool uses_kernels(const Options& options) {
  return options.model != Model::naive && options.model != Model::seasonal_naive;
}

/// forecast_panel(), all on Kokkos's thread. Many short series make thousands of small parallel
/// steps, and from Python each would be handed to that thread on its own.
PanelForecast forecast_slice(std::span<const Series> series, const Options& options);

std::vector<Outcome> outcomes_of(const PanelForecast& forecasts);

/// Has `read` read a whole input as the verb and its page need it, while a GPU starts. A horizon
/// that was given as a length of time becomes the longest of the series' in `settings`.
std::unique_ptr<Dataset> load_dataset(const Verb& verb, bool has_page, Settings& settings,
                                      const std::function<io::Data()>& read);

}  // namespace emmsp::commands
