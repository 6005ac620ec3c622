#include "grid/row_merger.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "core/wording.hpp"

namespace emmsp::grid {
namespace {

using calendar::Frequency;
using calendar::Stamp;

/// The grid's origin is not known until all rows have been seen, so a step such as 2 weeks is kept
/// as single weeks. Steps under a day are halved, as rows may yet go to the nearest point.
std::int64_t stretch_of(Stamp stamp, Frequency step) {
  if (step.unit == Frequency::Unit::none) return stamp;
  if (step.unit == Frequency::Unit::months) return calendar::month_number(calendar::date_of(stamp));
  if (step.count % calendar::one_week == 0) return calendar::start_of_week(stamp);
  if (calendar::is_daily_or_coarser(step)) return calendar::floor_div(stamp, calendar::one_day);
  const Stamp length = std::gcd(step.count, calendar::one_day);
  return calendar::floor_div(stamp, length % 2 == 0 ? length / 2 : length);
}

[[gnu::always_inline]] inline void add_number(Aggregate how, double value, Stamp time,
                                              NumberColumn& column, std::size_t target) {
  if (target == column.sources.size()) {
    column.sources.emplace_back();
    column.rows[target] = NAN;
  }
  if (std::isnan(value)) return;
  Sources& sources = column.sources[target];
  if (sources.count == 0) sources.first = sources.last = time;
  if (how != Aggregate::last || time >= sources.last) {
    column.rows[target] = combine(how, {column.rows[target], static_cast<double>(sources.count)},
                                  {how == Aggregate::count ? 1 : value, 1})
                              .value;
  }
  sources = {std::min(sources.first, time), std::max(sources.last, time), sources.count + 1};
}

}  // namespace

void RowMerger::merge() {
  if (!options_.aggregate) return;
  for (std::size_t row = keys_.size(); row < columns_.times.size(); ++row) {
    if (2 * keys_.size() >= table_.size()) grow_table();
    prefetch(row);
    const Key key = key_of(row);
    std::uint32_t& slot = slot_of(key);
    const bool is_new = slot == 0;
    if (is_new) {
      keys_.push_back(key);
      slot = static_cast<std::uint32_t>(keys_.size());
    }
    const std::size_t target = slot - 1;
    add_numbers(row, target);
    if (!is_new && columns_.times[target] <= columns_.times[row]) continue;
    columns_.times[target] = columns_.times[row];
    columns_.row_numbers[target] = columns_.row_numbers[row];
    if (!columns_.zones.empty()) columns_.zones[target] = columns_.zones[row];
    if (!columns_.id_of_row.empty()) columns_.id_of_row[target] = key.id;
  }
  if (!keys_.empty()) columns_.for_each_column([&](auto& column) { column.resize(keys_.size()); });
}

std::vector<Message> RowMerger::finish(bool are_records) {
  merge();
  std::vector<Sentinels> sentinels(slots(), Sentinels(options_, are_records));
  for (const auto& [value, time, target, slot] : suspects_) {
    if (!sentinels[slot].means_missing(value, ranges_[keys_[target].id * slots() + slot]))
      add_number(aggregate_at(slot), value, time, column_at(slot), target);
  }
  std::vector<Message> all;
  for (std::size_t slot = 0; slot < slots(); ++slot) {
    for (const Message& note : sentinels[slot].notes())
      all.emplace_back("in column {}, {}", Message::subject(cite(column_at(slot).name)), note);
  }
  // With factors, the future's rows are meant to be empty.
  if (empty_cells_ > 0 && options_.aggregate == Aggregate::sum && columns_.factors.empty())
    all.emplace_back("the sums pass over {}", count_of(empty_cells_, "missing value"));
  return all;
}

RowMerger::Key RowMerger::key_of(std::size_t row) const {
  // An anchored week need not start on Monday, but it holds whole days.
  const bool keeps_days = options_.anchor && options_.anchor->step.unit == Frequency::Unit::fixed;
  const Frequency step = keeps_days ? calendar::daily : options_.frequency.value_or(Frequency{});
  Key key{stretch_of(columns_.times[row], step),
          columns_.id_of_row.empty() ? 0 : columns_.id_of_row[row],
          columns_.zones.empty() ? calendar::Zone{} : columns_.zones[row]};
  // Days follow the local date, whatever the offset.
  if (calendar::is_daily_or_coarser(step) && key.zone.kind != calendar::Zone::Notation::none)
    key.zone = {calendar::Zone::Notation::utc, 0};
  return key;
}

std::size_t RowMerger::home_of(const Key& key) const {
  // Fibonacci hashing: the top bits of a product with 2^64 over the golden ratio.
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  const std::uint64_t mixed = std::rotl(static_cast<std::uint64_t>(key.stretch) * golden, 32) ^
                              key.id ^ (static_cast<std::uint64_t>(key.zone.minutes) << 32);
  return mixed * golden >> (64 - std::countr_zero(table_.size()));
}

/// Records come in any order, so each would otherwise wait for memory several times in turn.
[[gnu::always_inline]] inline void RowMerger::prefetch(std::size_t row) const {
  constexpr std::size_t ahead = 8;
  if (row + 2 * ahead >= columns_.times.size()) return;
  __builtin_prefetch(&table_[home_of(key_of(row + 2 * ahead))]);
  const std::uint32_t slot = table_[home_of(key_of(row + ahead))];
  if (slot == 0) return;
  __builtin_prefetch(&keys_[slot - 1]);
  __builtin_prefetch(&columns_.times[slot - 1]);
  const NumberColumn& column = columns_.values[0];
  if (column.rows.empty()) return;
  __builtin_prefetch(&column.rows[slot - 1]);
  __builtin_prefetch(&column.sources[slot - 1]);
}

std::uint32_t& RowMerger::slot_of(const Key& key) {
  std::size_t at = home_of(key);
  while (table_[at] != 0 && keys_[table_[at] - 1] != key) at = (at + 1) & (table_.size() - 1);
  return table_[at];
}

void RowMerger::grow_table() {
  table_.assign(std::max<std::size_t>(64, 2 * table_.size()), 0);
  for (std::uint32_t i = 0; i < keys_.size(); ++i) slot_of(keys_[i]) = i + 1;
}

NumberColumn& RowMerger::column_at(std::size_t slot) {
  const std::size_t values = columns_.values.size();
  return slot < values ? columns_.values[slot] : columns_.factors[slot - values];
}

/// A factor such as a price or a temperature does not add up.
Aggregate RowMerger::aggregate_at(std::size_t slot) const {
  return slot < columns_.values.size() ? *options_.aggregate : Aggregate::mean;
}

void RowMerger::add_numbers(std::size_t row, std::size_t target) {
  const Stamp time = columns_.times[row];
  const std::size_t first_range = keys_[target].id * slots();
  if (first_range >= ranges_.size()) ranges_.resize(first_range + slots());
  for (std::size_t slot = 0; slot < slots(); ++slot) {
    NumberColumn& column = column_at(slot);
    if (column.rows.empty()) continue;  // The reader was not asked for it.
    double value = column.rows[row];
    if (!column.words.empty() && !std::isnan(value)) {
      add_word(value, time, slot, target);
      continue;
    }
    empty_cells_ += std::isnan(value) ? 1 : 0;
    if (aggregate_at(slot) != Aggregate::count && may_be_sentinel(value)) {
      suspects_.push_back({std::exchange(value, NAN), time, static_cast<std::uint32_t>(target),
                           static_cast<std::uint32_t>(slot)});
    }
    ranges_[first_range + slot].add(value);
    add_number(aggregate_at(slot), value, time, column, target);
  }
}

void RowMerger::add_word(double word, Stamp time, std::size_t slot, std::size_t target) {
  NumberColumn& column = column_at(slot);
  const std::size_t key = target * slots() + slot;
  const double earlier = target < column.sources.size() ? column.sources[target].count : 0;
  if (earlier > 0 && (word != column.rows[target] || tallies_.contains(key))) {
    WordTally& tally = tallies_[key];
    if (tally.empty()) tally.add(column.rows[target], earlier);
    tally.add(word, 1);
    word = column.rows[target] = tally.commonest(column.words);
  }
  add_number(Aggregate::mean, word, time, column, target);  // The mean of equal numbers is exact.
}

}  // namespace emmsp::grid
