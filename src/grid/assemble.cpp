#include "grid/assemble.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "core/large_pages.hpp"
#include "core/pipeline.hpp"
#include "core/wording.hpp"
#include "emmsp/error.hpp"
#include "grid/limits.hpp"
#include "grid/names.hpp"
#include "grid/placement.hpp"
#include "grid/row_order.hpp"
#include "grid/sentinel.hpp"

namespace emmsp::grid {
namespace {

/// Threads place blocks of neighbouring series, and the blocks are joined in order.
class Assembly {
 public:
  Assembly(Columns& columns, const GridOptions& options, const std::optional<Coverage>& coverage,
           const Threads& threads, const Selection& selection)
      : columns_(columns),
        options_(options),
        threads_(threads),
        selection_(selection),
        per_id_(columns.values.size()),
        names_(series_names(columns.ids, columns.values)),
        starts_(group_by_id(columns, threads)),
        rules_(coverage, options),
        sparse_rules_(columns.ids.size() > 1 ? rules_for_sparse_series(coverage, options)
                                             : std::nullopt) {}

  TimedPanel run() {
    sort_rows();
    reserve_panel();
    if (rules_.coverage) panel_.notes = rules_.coverage->notes;
    Pipeline<Block>::run(
        threads_, {.make = [&] { return Block{Placer(columns_, options_, rules_, sparse_rules_)}; },
                   .take = [&](Block& block) { return take(block); },
                   .work = [&](Block& block) { place(block); },
                   .finish = [&](Block& block) { join(block); }});
    return std::move(panel_);
  }

 private:
  struct Block {
    Placer placer;
    std::size_t begin = 0;  ///< Positions of series.
    std::size_t end = 0;
    ComingPages pages{};
  };

  [[nodiscard]] std::size_t rows_at(std::size_t position) const {
    return starts_[position / per_id_ + 1] - starts_[position / per_id_];
  }

  void sort_rows() {
    const std::size_t ids = columns_.ids.size();
    grow(rows_of_id_, ids);
    std::mutex mutex;
    for_blocks(
        threads_, ids, starts_.back() / std::max<std::size_t>(ids, 1) * sizeof(calendar::Stamp),
        [&](std::size_t begin, std::size_t end) {
          for (std::size_t id = begin; id < end; ++id) {
            try {
              rows_of_id_[id] = sort_by_time(columns_, starts_[id], starts_[id + 1], options_);
              // Merged rows were checked before they were merged.
              if (!options_.aggregate) remove_sentinels(id, mutex);
            } catch (const Error& error) {
              if (columns_.ids.parts.empty()) throw;
              const std::lock_guard lock(mutex);
              fault_of_id_[id] = message_of(error);
            }
          }
        });
  }

  void remove_sentinels(std::size_t id, std::mutex& mutex) {
    const IdRows& rows = rows_of_id_[id];
    const auto notes_on = [&](NumberColumn& column) {
      Sentinels sentinels(options_, false);
      // A column that no wanted series needs has no rows.
      if (!column.rows.empty() && column.words.empty())
        sentinels.remove_from(std::span(column.rows).subspan(rows.first, rows.count));
      return sentinels.notes();
    };
    std::vector<Message> of_factors;
    for (NumberColumn& factor : columns_.factors) {
      for (const Message& note : notes_on(factor))
        of_factors.emplace_back("in column {}, {}", Message::subject(cite(factor.name)), note);
    }
    for (std::size_t column = 0; column < per_id_; ++column) {
      std::vector<Message> notes = notes_on(columns_.values[column]);
      notes.insert(notes.end(), of_factors.begin(), of_factors.end());
      if (notes.empty()) continue;
      const std::lock_guard lock(mutex);
      sentinel_notes_[id * per_id_ + column] = std::move(notes);
    }
  }

  /// Makes room for the wanted series, so that the panel is not copied as it grows.
  void reserve_panel() {
    std::size_t series = 0, rows = 0;
    for (std::size_t position = 0; position < names_.size(); ++position) {
      if (selection_.is_wanted(position)) ++series, rows += rows_at(position);
    }
    const std::size_t points = rows + rows / 8;  // Some for gaps.
    reserve_large(panel_.series, series);
    panel_.offsets.reserve(series + 1);
    panel_.factor_offsets.reserve(series + 1);
    reserve_large(panel_.values, points);
    for (const NumberColumn& factor : columns_.factors) {
      panel_.factor_names.push_back(factor.name);
      panel_.factor_words.push_back(factor.words);
      reserve_large(panel_.factors.emplace_back(), points);
    }
  }

  bool take(Block& block) {
    block.begin = next_;
    for (std::size_t bytes = 0; next_ < names_.size() && bytes < threads_.task_bytes; ++next_)
      bytes += sizeof(TimedSeries) + rows_at(next_) * sizeof(double);
    block.end = next_;
    return block.begin < block.end;
  }

  void place(Block& block) {
    block.pages.fault_in();
    TimedPanel& part = block.placer.panel();
    for (std::size_t position = block.begin; position < block.end; ++position) {
      if (!selection_.is_wanted(position)) continue;
      const std::size_t id = position / per_id_;
      const IdRows& rows = rows_of_id_[id];
      Message fault = selection_.fault(position);
      if (fault.empty() && fault_of_id_.contains(id)) fault = fault_of_id_.at(id);
      if (fault.empty()) {
        block.placer.add(std::move(names_[position]), rows, position % per_id_);
        if (const auto found = sentinel_notes_.find(position); found != sentinel_notes_.end()) {
          std::vector<Message>& notes = part.series.back().notes;
          notes.insert(notes.begin(), found->second.begin(), found->second.end());
        }
      } else {
        part.add_failed(std::move(names_[position]), std::move(fault));
      }
      const std::size_t points = part.offsets.back() - part.offsets.end()[-2];
      if (points > rows.count && (implied_points_ += points - rows.count) > limits::implied_points)
        refuse_implied_points(options_.vocabulary);
    }
  }

  void join(Block& block) {
    // Releasing each column after its last use keeps a wide table from being in memory twice.
    for (std::size_t position = block.begin; position < block.end; ++position) {
      if (position + per_id_ >= names_.size()) columns_.values[position % per_id_] = {};
    }
    panel_.take_from(block.placer.panel());
    prefaulter_.look_ahead(panel_.values, block.pages);
    prefaulter_.look_ahead(panel_.series, block.pages);
    for (std::vector<double>& factor : panel_.factors) prefaulter_.look_ahead(factor, block.pages);
  }

  Columns& columns_;
  const GridOptions& options_;
  const Threads& threads_;
  const Selection& selection_;
  std::size_t per_id_;
  std::vector<std::string> names_;
  std::vector<std::size_t> starts_;
  TableRules rules_;
  std::optional<TableRules> sparse_rules_;
  std::vector<IdRows> rows_of_id_;
  std::map<std::size_t, Message> fault_of_id_;
  std::map<std::size_t, std::vector<Message>> sentinel_notes_;  ///< By position.
  std::size_t next_ = 0;
  std::atomic<std::size_t> implied_points_ = 0;
  TimedPanel panel_;
  PagePrefaulter prefaulter_;
};

}  // namespace

TimedPanel assemble(Columns columns, const GridOptions& options,
                    const std::optional<Coverage>& coverage, const Threads& threads,
                    const Selection& selection) {
  TimedPanel panel = Assembly(columns, options, coverage, threads, selection).run();
  if (columns.ids.size() * columns.values.size() == 1 && !panel.series.empty() &&
      !panel.series[0].error.empty())
    throw MessageError(Error::Kind::data, panel.series[0].error);
  panel.series_per_id = columns.values.size();
  // The values are no longer reallocated, so the series can now point into them.
  for (std::size_t i = 0; i < panel.series.size(); ++i) {
    panel.series[i].values =
        std::span(panel.values).subspan(panel.offsets[i], panel.offsets[i + 1] - panel.offsets[i]);
  }
  return panel;
}

void refuse_long_series(const Vocabulary& vocabulary, std::size_t row_number) {
  vocabulary.refuse(
      row_number,
      Message("a series has more rows than the limit of {}; keep only the latest", limits::points));
}

void refuse_implied_points(const Vocabulary& vocabulary) {
  vocabulary.refuse(
      0, Message("its series lack more than the limit of {} points in all; split the {}, or "
                 "add a coarser {--freq}",
                 limits::implied_points, vocabulary.table_noun));
}

}  // namespace emmsp::grid
