#include "io/pivots/compact.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace emmsp::io {
namespace {

constexpr int most_levels = 6;

/// Moves each entry's only label to its level.
void spread(PivotAxis& axis, const std::vector<int>& level_of, std::size_t levels) {
  for (std::size_t i = 0; i < axis.entries.size(); ++i) {
    std::vector<std::string>& labels = axis.entries[i].labels;
    labels.resize(levels);
    labels[0].swap(labels[level_of[i]]);
  }
  axis.is_changed = axis.is_compact = true;
}

/// Whether a label is "Total" alone, or that word with an earlier label, as in "North Total".
bool is_closing_total(std::string_view label, const std::set<std::string_view>& earlier) {
  return is_grand_total(label) ||
         (may_name_total(label) && (label.find(' ') == std::string_view::npos ||
                                    earlier.contains(label.substr(0, label.rfind(' '))) ||
                                    earlier.contains(label.substr(label.find(' ') + 1))));
}

/// Headings that follow each other are the innermost of `levels` levels of headings.
void level_headings(const std::vector<bool>& is_heading, int levels, std::vector<int>& level_of) {
  int following = 0;
  for (std::size_t i = is_heading.size(); i-- > 0;) {
    following = is_heading[i] ? following + 1 : 0;
    if (is_heading[i]) level_of[i] = std::max(levels - following, 0);
  }
}

/// False for a sample, whose numbers are not read.
bool differs_from_previous(const PivotAxis& axis, std::size_t i) {
  if (axis.numbers.size() <= i || !axis.entries[i].has_numbers) return false;
  NumberLines::Sum previous(axis.numbers);
  previous.add(i - 1);
  return !previous.equals(i);
}

/// Divides rows into groups that each start with their sum.
class GroupFinder {
 public:
  /// `order` lists the rows, backwards if the sums stand below their groups.
  GroupFinder(const NumberLines& numbers, std::span<const std::size_t> order, int levels)
      : level_of(numbers.size()), numbers_(numbers), order_(order), levels_(levels) {}

  bool divide() { return divide(0, order_.size(), 0) && has_true_sum_; }

  std::vector<int> level_of;
  int groups = 0;  ///< Of the outermost level.

 private:
  // NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than most_levels.
  bool divide(std::size_t begin, std::size_t end, int level) {
    // Below a group's row, each of the inner levels adds up to it once more.
    const int times = levels_ - 1 - level;
    while (begin < end) {
      const std::size_t total = order_[begin++];
      level_of[total] = level;
      if (times == 0) continue;
      NumberLines::Sum sum(numbers_);
      std::size_t next = begin;
      do {
        if (next == end || sum.dwarfs(total, times)) return false;
        sum.add(order_[next++]);
      } while (!sum.equals(total, times));
      // A small member hides in the rounding, and one of zeros changes nothing.
      for (; next < end && !numbers_.is_zero(total); ++next) {
        const double before = sum.distance(total, times);
        sum.add(order_[next]);
        if (sum.distance(total, times) > before) break;
      }
      has_true_sum_ |= times == 1 && next > begin + 1 && !numbers_.is_zero(order_[begin]) &&
                       !numbers_.is_zero(order_[begin + 1]);
      if (!divide(begin, next, level + 1)) return false;
      groups += level == 0 ? 1 : 0;
      begin = next;
    }
    return true;
  }

  const NumberLines& numbers_;
  std::span<const std::size_t> order_;
  int levels_;
  bool has_true_sum_ = false;  ///< Rows that merely repeat each other show no groups.
};

/// Rows without numbers may also be series without values, so more must speak for headings: labels
/// that repeat under several, or a total that names one.
bool split_at_headings(PivotAxis& axis, std::span<const std::size_t> order) {
  const std::vector<PivotAxis::Entry>& entries = axis.entries;
  const auto has_numbers = [&](std::size_t i) { return entries[i].has_numbers; };
  const auto headings = static_cast<int>(std::ranges::find_if(order, has_numbers) - order.begin());
  if (headings == 0 || headings >= most_levels) return false;
  std::set<std::string_view> seen;
  std::vector<bool> is_heading(entries.size());
  std::vector<int> level_of(entries.size(), headings);
  bool has_sign = false;
  for (std::size_t i = order[0]; i < entries.size(); ++i) {
    const std::string_view label = entries[i].labels[0];
    is_heading[i] = !has_numbers(i) && i < order.back();
    const bool closes = label.find(' ') != std::string_view::npos && is_closing_total(label, seen);
    if (closes) level_of[i] = 0;
    has_sign |= closes || (!seen.insert(label).second && has_numbers(i));
  }
  if (!has_sign) return false;
  level_headings(is_heading, headings, level_of);
  spread(axis, level_of, headings + 1);
  return true;
}

}  // namespace

bool split_by_kinds(PivotAxis& axis) {
  std::vector<LabelKind> kinds, levels;
  std::map<LabelKind, int> counts;
  std::set<std::string_view> seen;
  for (const PivotAxis::Entry& entry : axis.entries) {
    const std::string& label = entry.labels[0];
    kinds.push_back(is_closing_total(label, seen) ? LabelKind::blank : kind_of_label(label));
    seen.insert(label);
    ++counts[kinds.back()];
  }
  int headings = 0;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    const LabelKind kind = kinds[i];
    if (kind == LabelKind::blank) continue;
    const bool is_heading = kind == LabelKind::name && std::ssize(levels) == headings;
    if ((!is_heading && std::ranges::count(levels, kind) > 0) || std::ssize(levels) == most_levels)
      break;
    // An inner level has more labels than the one around it, which a mistyped label does not.
    if (!levels.empty() && !is_heading &&
        counts[kind] < counts[levels.back()] / std::max(headings, 1))
      continue;
    // A year's only group has the year's numbers, which a misspelled January does not.
    if (kind == LabelKind::name && !is_heading && counts[kind] == counts[levels.back()] &&
        differs_from_previous(axis, i))
      continue;
    levels.push_back(kind);
    headings += is_heading ? 1 : 0;
  }
  if (levels.size() < 2 || std::ranges::none_of(levels, is_dated)) return false;
  std::vector<int> level_of;
  std::vector<bool> is_heading;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    // A row of a kind that no level has is left for the innermost level to refuse.
    const auto level = std::ranges::find(levels, kinds[i]);
    const bool is_stray =
        level == levels.end() && kinds[i] != LabelKind::blank && axis.entries[i].has_numbers;
    level_of.push_back(static_cast<int>(is_stray                ? levels.size() - 1
                                        : level == levels.end() ? 0
                                                                : level - levels.begin()));
    // A total that closes a group starts none.
    if (kinds[i] == LabelKind::blank && !is_grand_total(axis.entries[i].labels[0]) &&
        axis.entries[i].has_numbers) {
      axis.entries[i].is_total = true;
      axis.entries[i].labels[0].clear();
    }
    is_heading.push_back(headings > 0 && kinds[i] == LabelKind::name);
  }
  level_headings(is_heading, headings, level_of);
  spread(axis, level_of, levels.size());
  axis.classify(std::vector<std::string>(levels.size()));
  return true;
}

bool split_by_sums(PivotAxis& axis) {
  std::vector<PivotAxis::Entry>& entries = axis.entries;
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!entries[i].labels[0].empty() && !is_grand_total(entries[i].labels[0])) order.push_back(i);
  }
  while (!order.empty() && !entries[order.back()].has_numbers) order.pop_back();  // A footer.
  if (order.size() < 3) return false;
  const auto name_levels = [&] {
    axis.levels.assign(entries[0].labels.size(), LabelKind::name);
    axis.names.clear();
    while (axis.names.size() < axis.levels.size())
      axis.names.push_back("level " + std::to_string(axis.names.size() + 1));
  };
  if (split_at_headings(axis, order)) return name_levels(), true;
  // A total of all the groups would pass for one more level.
  if (is_closing_total(entries[order.back()].labels[0], {})) order.pop_back();
  for (const bool is_below : {false, true}) {
    if (is_below) std::ranges::reverse(order);
    for (int levels = most_levels; levels > 1; --levels) {
      GroupFinder grouping(axis.numbers, order, levels);
      if (!grouping.divide() || (grouping.groups == 1 && levels == 2)) continue;
      // A lone outermost group is the total of all, and no part of the names.
      const int skipped = grouping.groups == 1 ? 1 : 0;
      std::vector<std::string> path(levels - skipped);
      for (const std::size_t i : order) {
        const int level = grouping.level_of[i] - skipped;
        entries[i].is_total = level + 1 < std::ssize(path);
        if (level >= 0) path[level] = entries[i].labels[0];
        entries[i].labels = path;
      }
      for (PivotAxis::Entry& entry : entries) entry.labels.resize(path.size());
      name_levels();
      return axis.is_changed = axis.is_compact = true;
    }
  }
  return false;
}

}  // namespace emmsp::io
