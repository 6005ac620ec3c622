#include "commands/runner.hpp"

#include <algorithm>

#include "commands/pivot.hpp"
#include "commands/survey.hpp"
#include "core/words.hpp"
#include "device/plain_threads.hpp"
#include "device/runtime.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands {

void Runner::for_slices(std::size_t bytes_each,
                        const std::function<void(const Slice&)>& work) const {
  const std::size_t scale = device::slice_scale();
  const std::size_t most_series = scale * 16'384;
  const std::size_t most_bytes = scale * 32'000'000;
  const std::size_t most = std::clamp<std::size_t>(most_bytes / (bytes_each + 1), 1, most_series);
  std::size_t all = 0;
  for (std::size_t d = 0; d < source.datasets.size(); ++d) all += source.count_in(d);

  Slice slice{.places = {}, .series = {}, .options = settings.options};
  slice.options.progress = [&](double share) {
    sink.on_progress(ResultSink::Stage::rows, (slice.first + share * slice.series.size()) / all);
  };
  std::vector<Series> joined;
  std::size_t current = 0;
  for (std::size_t next = 0; slice.first < all; slice.first += slice.places.size()) {
    slice.places.resize(sink.slice_size(std::min(most, all - slice.first)));
    for (Slice::SeriesPlace& place : slice.places) {
      for (; next == source.count_in(current); next = 0) ++current;
      place = {source.datasets[current], source.is_whole ? next : source.own[current][next]};
      ++next;
    }
    // The library takes one array, so the series are copied unless they lie side by side.
    const Slice::SeriesPlace front = slice.places.front(), back = slice.places.back();
    if (front.dataset == back.dataset && back.index - front.index < slice.places.size()) {
      slice.series = front.dataset->series().subspan(front.index, slice.places.size());
    } else {
      joined.clear();
      for (const auto& [owner, index] : slice.places) joined.push_back(owner->series()[index]);
      slice.series = joined;
    }
    slice.options.progress(0);
    work(slice);
    sink.on_slice_done(slice);
  }
}

RowSink& Runner::open(const OutputColumns& columns) const {
  static struct : RowSink {
    void write(std::size_t /*count*/, std::size_t /*each*/, const WriteBlock& /*write*/) override {}
  } unwanted;
  // A batch pivots its rows when it merges them.
  if (settings.pivots && source.is_whole) {
    pivot_ = make_pivot(with_split_ids(columns, settings), [this](const OutputColumns& pivoted) {
      return sink.open(OutputTable::main, pivoted);
    });
    return tables_.emplace_back(*pivot_, settings);
  }
  RowSink* const rows = sink.open(OutputTable::main, with_split_ids(columns, settings));
  return tables_.emplace_back(rows != nullptr ? *rows : unwanted, settings);
}

RowSink* Runner::open_predictions(const OutputColumns& columns) const {
  RowSink* const rows = sink.open(OutputTable::predictions, with_split_ids(columns, settings));
  return rows != nullptr ? &tables_.emplace_back(*rows, settings) : nullptr;
}

Options Runner::page_options() const {
  Options options = settings.options;
  options.progress = [this](double share) { sink.on_progress(ResultSink::Stage::page, share); };
  return options;
}

void refuse_idle_options(const Verb& verb, const Settings& settings) {
  for (const auto& [name, words] : settings.given) {
    if (!is_one_of(name, verb.idle_options)) continue;
    throw MessageError(Error::Kind::usage, Message("{} has no meaning for {}; leave it out",
                                                   Message::option(name), verb.name));
  }
}

PanelForecast forecast_slice(std::span<const Series> series, const Options& options) {
  if (!uses_kernels(options)) return forecast_panel(series, options);
  PanelForecast forecasts;
  device::with_kokkos([&] { forecasts = forecast_panel(series, options); });
  return forecasts;
}

std::vector<Outcome> outcomes_of(const PanelForecast& forecasts) {
  std::vector<Outcome> outcomes(forecasts.origins.size());
  for (const auto& [series, note] : forecasts.notes) outcomes[series].notes.push_back(note);
  for (const auto& [series, error, topic] : forecasts.failures) {
    outcomes[series].error = error;
    outcomes[series].error_topic = topic;
  }
  return outcomes;
}

std::unique_ptr<Dataset> load_dataset(const Verb& verb, bool has_page, Settings& settings,
                                      const std::function<io::Data()>& read) {
  refuse_idle_options(verb, settings);
  settings.is_backtest = verb.name == "backtest";
  // A page looks for series that are totals of others.
  settings.read.keeps_id_cells = settings.read.keeps_id_cells || has_page;
  if (!verb.runs_model) settings.plan.totals = false;
  settings.read.keeps_uncut = has_page && verb.reach == Reach::future;
  settings.read.keeps_earlier_grids = verb.runs_model && (has_page || verb.reach == Reach::history);
  std::unique_ptr<Dataset> dataset;
  const auto load = [&] {
    io::Data data = read();
    if (settings.needs_survey()) {
      Surveyor surveyor(settings);
      surveyor.add(data);
      settings.survey = surveyor.finish();
    }
    dataset = std::make_unique<Dataset>(std::move(data), settings, verb.reach);
  };
  if (verb.runs_model && uses_kernels(settings.options) && !device::is_running()) {
    device::start_during(load);
  } else {
    load();
  }
  for (const Series& series : dataset->series())
    settings.options.horizon = std::max(settings.options.horizon, series.horizon);
  return dataset;
}

}  // namespace emmsp::commands
