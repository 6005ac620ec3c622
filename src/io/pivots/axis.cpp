#include "io/pivots/axis.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/detect/header.hpp"

namespace emmsp::io {
namespace {

LabelKind kind_of_numbers(const std::string& name, int largest, std::span<const LabelKind> above) {
  const auto is_above = [&](LabelKind kind) { return std::ranges::count(above, kind) > 0; };
  if (!name.empty()) {
    const TimePart part = part_in_name(name);
    return part == TimePart::quarter ? LabelKind::quarter
           : part == TimePart::month ? LabelKind::month
           : part == TimePart::week  ? LabelKind::week
           : part == TimePart::day   ? LabelKind::day
           : part == TimePart::hour  ? LabelKind::clock
                                     : LabelKind::name;
  }
  if (!is_above(LabelKind::year)) return LabelKind::name;
  if (is_above(LabelKind::month)) return LabelKind::day;
  if (largest > 12) return LabelKind::week;
  return largest > 4 || is_above(LabelKind::quarter) ? LabelKind::month : LabelKind::quarter;
}

/// The level of the innermost label, or -1.
int depth_of(const PivotAxis::Entry& entry) {
  return static_cast<int>(
             entry.labels.rend() -
             std::find_if_not(entry.labels.rbegin(), entry.labels.rend(),
                              [](const std::string& label) { return label.empty(); })) -
         1;
}

using LabelSet = std::set<std::string>;

class Resolver {
 public:
  /// `ordinary` are labels that only look like those of totals.
  Resolver(PivotAxis& axis, LabelSet& ordinary)
      : axis_(axis),
        ordinary_(ordinary),
        above_(axis.levels.size()),
        is_total_(axis.entries.size()) {
    for (const PivotAxis::Entry& entry : axis.entries)
      may_be_total_.push_back(is_open(entry) || has_name_of_total(entry));
  }

  /// False if a label that it took for a total's has later turned out to be ordinary.
  bool run() {
    for (std::size_t i = 0; i < axis_.entries.size(); ++i) {
      PivotAxis::Entry& entry = axis_.entries[i];
      if (depth_of(entry) < 0 && !entry.has_numbers) continue;
      const bool is_named = (has_name_of_total(entry) && is_named_total(i)) || entry.is_total;
      is_total_[i] = entry.is_total =
          is_named || is_coarser(i) || (is_open(entry) && is_subtotal(i));
      axis_.is_changed |= entry.is_total;
      repeat_labels(entry, !entry.is_total ? static_cast<int>(above_.size())
                                           : depth_of(entry) + (is_named ? 0 : 1));
    }
    return std::ranges::none_of(
        summing_, [&](const std::string& label) { return ordinary_.contains(label); });
  }

 private:
  [[nodiscard]] bool has_name_of_total(const PivotAxis::Entry& entry) const {
    const int depth = depth_of(entry);
    return depth >= 0 && may_name_total(entry.labels[depth]) &&
           !ordinary_.contains(entry.labels[depth]);
  }

  /// Whether its innermost label is empty.
  [[nodiscard]] bool is_open(const PivotAxis::Entry& entry) const {
    return entry.labels.back().empty();
  }

  [[nodiscard]] bool sums_earlier(std::size_t i) const {
    return axis_.numbers.sums_neighbours(i, -1, is_total_);
  }
  [[nodiscard]] bool sums_later(std::size_t i) const {
    return axis_.numbers.sums_neighbours(i, 1, may_be_total_);
  }

  /// A pivot of means has totals too, which only their names show.
  bool is_named_total(std::size_t i) {
    const PivotAxis::Entry& entry = axis_.entries[i];
    const int depth = depth_of(entry);
    const std::string& label = entry.labels[depth];
    if (is_grand_total(label)) {
      axis_.totals_are_sums |= sums_earlier(i) || sums_later(i);
      return true;
    }
    if (io::is_dated(axis_.levels[depth])) return true;
    if (i + 2 >= axis_.entries.size() && is_one_of(plain_name(label), "average mean mittelwert"))
      return i > 1;
    const auto closes = [&](const std::string& group) {
      return !group.empty() && (label.starts_with(group + ' ') || label.ends_with(' ' + group));
    };
    if (is_open(entry) && std::any_of(above_.begin(), above_.end() - 1, closes)) return true;
    if (is_open(entry) && starts_group(i)) return false;
    if (is_open(entry) && plain_name(label) == "total") return true;
    if (!entry.has_numbers) return plain_name(label) == "total";
    if (axis_.numbers.is_zero(i)) return summing_.contains(label);
    const bool adds_up = sums_earlier(i) || sums_later(i);
    (adds_up ? summing_ : ordinary_).insert(label);
    return adds_up;
  }

  /// Whether an entry's labels are empty or the same wherever these others are not empty.
  static bool agrees(const PivotAxis::Entry& entry, const std::vector<std::string>& others) {
    return std::equal(
        entry.labels.begin(), entry.labels.begin() + depth_of(entry) + 1, others.begin(),
        [](const auto& a, const auto& b) { return a.empty() || b.empty() || a == b; });
  }

  [[nodiscard]] bool starts_group(std::size_t i) const {
    const std::vector<PivotAxis::Entry>& entries = axis_.entries;
    return i + 1 < entries.size() && depth_of(entries[i + 1]) > depth_of(entries[i]) &&
           agrees(entries[i], entries[i + 1].labels);
  }

  [[nodiscard]] bool is_subtotal(std::size_t i) const {
    const PivotAxis::Entry& entry = axis_.entries[i];
    const int depth = depth_of(entry);
    if (std::any_of(axis_.levels.begin() + depth + 1, axis_.levels.end(), io::is_dated))
      return depth >= 0 || sums_earlier(i);
    if (i > 0 && agrees(entry, above_) && sums_earlier(i)) return true;
    // In the outline form each group starts with a row of its own, and so does the table.
    return depth >= 0 && starts_group(i) &&
           (is_open(axis_.entries[0]) || !entry.has_numbers || sums_later(i));
  }

  /// Whether it stands among months for a quarter, a half year or a year.
  [[nodiscard]] bool is_coarser(std::size_t i) const {
    const int depth = depth_of(axis_.entries[i]);
    if (depth < 0 || axis_.levels[depth] != LabelKind::month) return false;
    const std::string& label = axis_.entries[i].labels[depth];
    return !TimeParts().add(LabelKind::month, label) &&
           (kind_of_label(label) == LabelKind::quarter || is_one_of(label, "FY H1 H2 YTD Year"));
  }

  void repeat_labels(PivotAxis::Entry& entry, int levels) {
    // A lone column's empty label is a mistake, and no sign of a group.
    for (int level = 0; level < levels && above_.size() > 1; ++level) {
      std::string& label = entry.labels[level];
      axis_.is_changed |= label.empty();
      if (label.empty()) label = above_[level];
      above_[level] = label;
    }
  }

  PivotAxis& axis_;
  LabelSet& ordinary_;
  LabelSet summing_;
  std::vector<std::string> above_;  ///< Each level's latest label.
  std::vector<bool> is_total_;
  std::vector<bool> may_be_total_;
};

}  // namespace

void PivotAxis::classify(std::vector<std::string> level_names) {
  names = std::move(level_names);
  constexpr std::size_t sampled = 2000;
  levels.clear();
  for (std::size_t level = 0; level < names.size(); ++level) {
    std::map<LabelKind, int> counts{{LabelKind::name, 0}};
    int all = 0, largest = 0;
    for (const Entry& entry : std::span(entries).first(std::min(entries.size(), sampled))) {
      const std::string& label = entry.labels[level];
      if (label.empty() || may_name_total(label)) continue;
      ++counts[kind_of_label(label)];
      ++all;
      largest = std::max(largest, number_from<int>(label).value_or(0));
    }
    const auto [kind, count] =
        *std::ranges::max_element(counts, {}, [](auto one) { return one.second; });
    levels.push_back(2 * count <= all            ? LabelKind::name
                     : kind == LabelKind::number ? kind_of_numbers(names[level], largest, levels)
                                                 : kind);
  }
}

void PivotAxis::resolve() {
  // A product such as "Total Care" may equal the sum of its neighbours by chance, but not each
  // time.
  const std::vector<Entry> original = entries;
  const bool was_changed = is_changed;
  LabelSet ordinary;
  if (Resolver(*this, ordinary).run()) return;
  entries = original;
  is_changed = was_changed;
  Resolver(*this, ordinary).run();
}

void PivotAxis::mark_totals(std::size_t inner) {
  for (Entry& entry : entries) {
    std::vector<std::string>& labels = entry.labels;
    for (std::size_t level = 0; level < levels.size() && !entry.is_total; ++level) {
      const std::string& label = labels[level];
      entry.is_total = is_grand_total(label) ||
                       (may_name_total(label) &&
                        (io::is_dated(levels[level]) ||
                         (level < inner && labels[inner].empty() && !measure_in(label))));
      for (std::size_t deeper = level + 1; deeper < levels.size() && entry.is_total; ++deeper)
        labels[deeper].clear();
    }
  }
}

void PivotAxis::drop_level(std::size_t level) {
  const auto at = static_cast<std::ptrdiff_t>(level);
  levels.erase(levels.begin() + at);
  names.erase(names.begin() + at);
  for (Entry& entry : entries) entry.labels.erase(entry.labels.begin() + at);
}

void PivotAxis::drop_needless_names(const std::function<bool(std::size_t)>& may_drop) {
  const auto count_without = [&](std::size_t level) {
    std::set<std::vector<std::string>> distinct;
    for (const Entry& entry : entries) {
      std::vector<std::string> labels = entry.labels;
      if (level < labels.size()) labels[level].clear();
      if (!entry.is_total) distinct.insert(std::move(labels));
    }
    return distinct.size();
  };
  for (const bool only_units : {true, false}) {
    for (std::size_t level = 0; level < levels.size() && levels.size() > 1; ++level) {
      const auto has_unit = [&](const Entry& entry) {
        return entry.is_total || is_unit(entry.labels[level]);
      };
      if (levels[level] == LabelKind::name &&
          (only_units ? std::ranges::all_of(entries, has_unit) : may_drop(level)) &&
          count_without(level) == count_without(levels.size()))
        drop_level(level--);
    }
  }
}

std::size_t PivotAxis::count_labels(std::size_t level) const {
  std::set<std::string_view> labels{""};
  for (const Entry& entry : entries) {
    if (!entry.is_total) labels.insert(entry.labels[level]);
  }
  return labels.size() - 1;
}

std::size_t PivotAxis::level_of(LabelKind kind) const {
  return std::ranges::find(levels, kind) - levels.begin();
}

bool PivotAxis::is_dated() const { return std::ranges::any_of(levels, io::is_dated); }

std::size_t PivotAxis::count_totals() const {
  return std::ranges::count_if(
      entries, [](const Entry& entry) { return entry.is_total && entry.has_numbers; });
}

std::optional<std::string> PivotAxis::add_time(const Entry& entry, TimeParts& time) const {
  for (std::size_t level = 0; level < levels.size(); ++level) {
    if (!time.add(levels[level], entry.labels[level])) return entry.labels[level];
  }
  return std::nullopt;
}

int PivotAxis::first_month() const {
  int steps = 0, to_next_month = 0, first = 0;
  bool goes_round = false, has_second_year = false;
  std::optional<TimeParts> previous;
  for (const Entry& entry : entries) {
    TimeParts time;
    if (entry.is_total || add_time(entry, time) || time.month == 0) continue;
    if (!previous) first = time.month;
    // The first year may start late.
    if (previous && time.year != previous->year && !std::exchange(has_second_year, true))
      first = time.month;
    if (previous && time.year == previous->year && time.month != previous->month) {
      ++steps;
      to_next_month += time.month == previous->month % 12 + 1 ? 1 : 0;
      goes_round |= previous->month == 12 && time.month == 1;
    }
    previous = std::move(time);
  }
  // Months may also run backwards, or by the alphabet.
  return goes_round && 2 * to_next_month > steps ? first : 1;
}

}  // namespace emmsp::io
