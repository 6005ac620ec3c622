#include "plan/input_totals.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "core/words.hpp"
#include "plan/step_axis.hpp"

namespace emmsp::plan {
namespace {

constexpr std::string_view total_words =
    "total totals subtotal all sum overall gesamt summe ergebnis gesamtergebnis insgesamt totaal "
    "eindtotaal totale totalt totaux ensemble suma razem celkem toplam итого всего 合计 总计 合計 "
    "総計";

/// The latest values of a series that may be a total, beside the sums of the series it would hold.
class PossibleTotal {
 public:
  PossibleTotal(std::size_t series_index, const grid::TimedSeries& series)
      : index(series_index), total_(&series) {
    constexpr std::size_t most_compared = 24;
    sums_.resize(std::min(series.values.size(), most_compared));
  }

  void add(const grid::TimedSeries& member) {
    if (member.timeline.frequency() != total_->timeline.frequency()) return;
    ++members_;
    for (std::size_t back = 0; back < sums_.size(); ++back) {
      const auto point = static_cast<std::int64_t>(total_->values.size() - 1 - back);
      const calendar::TimeGrid& grid = member.timeline.grid();
      const Stamp time = total_->timeline.number(point);
      const std::int64_t own = grid.index_of(time);
      if (own < 0 || own >= std::ssize(member.values) || grid.is_closed(time)) continue;
      if (!std::isnan(member.values[own])) sums_[back] += member.values[own];
    }
  }

  /// Rows may have been rounded, and a few corrected since. Without a name, more must agree.
  [[nodiscard]] bool adds_up(bool is_named) const {
    const std::span values = total_->values.last(sums_.size());
    const double tolerance = is_named ? 0.005 : 0.001;
    const double rounding = is_named ? 0.5 * std::sqrt(members_) : 0;
    int compared = 0, agreeing = 0;
    for (std::size_t back = 0; back < sums_.size(); ++back) {
      const double value = values[values.size() - 1 - back];
      if (std::isnan(value) || (value == 0 && sums_[back] == 0)) continue;
      ++compared;
      const double allowed =
          std::max(tolerance * std::abs(value), std::min(rounding, 0.05 * std::abs(value)));
      agreeing += std::abs(value - sums_[back]) <= allowed ? 1 : 0;
    }
    if (is_named) return compared > 0 && 5 * agreeing >= 4 * compared;
    // Steady or straight series add up by chance, as 10, 20 and 30 do.
    const auto bends = [&] {
      for (std::size_t t = 2; t < values.size(); ++t) {
        const double bend = values[t] - 2 * values[t - 1] + values[t - 2];
        if (std::abs(bend) > 10 * tolerance * std::abs(values[t])) return true;
      }
      return false;
    };
    return members_ >= 2 && compared >= 6 && agreeing == compared && bends();
  }

  std::size_t index;

 private:
  const grid::TimedSeries* total_;
  std::vector<double> sums_;  ///< The latest first.
  double members_ = 0;
};

double latest_size(const grid::TimedSeries& series) {
  double size = 0;
  for (const double value : series.values.last(std::min<std::size_t>(series.values.size(), 6)))
    size += std::isnan(value) ? 0 : std::abs(value);
  return size;
}

unsigned summed_in(const Key& key) {
  unsigned summed = 0;
  for (std::size_t part = 0; part < key.size(); ++part)
    summed |= key[part] == any_part ? 1U << part : 0;
  return summed;
}

}  // namespace

Key read_as_total(Key key, std::size_t summable) {
  bool sums_rest = false;
  for (std::string& part : std::span(key).first(summable)) {
    const std::vector<std::string> words = words_of(part);
    const auto is_sign = [](const std::string& word) { return is_one_of(word, total_words); };
    if (sums_rest || part == any_part || trim(part).empty()) {
      part = any_part;
    } else if (!words.empty() && (is_sign(words.front()) || is_sign(words.back()))) {
      // A spreadsheet labels a subtotal by its group, and leaves the later parts empty.
      const bool names_group = words.size() > 1 && is_sign(words.back()) &&
                               words.front() != "grand" && &part != &key[summable - 1];
      sums_rest = names_group || words.front() == "grand";
      part = names_group ? trim(part.substr(0, part.rfind(' '))) : any_part;
    }
  }
  return key;
}

std::vector<std::size_t> find_input_totals(std::span<const grid::TimedSeries> series,
                                           std::span<const Key> keys, std::size_t summable) {
  std::map<unsigned, std::unordered_multimap<std::string, PossibleTotal>> by_level;
  std::vector<std::size_t> plain;
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (series[i].values.empty()) continue;
    const Key pattern = read_as_total(keys[i], summable);
    if (const unsigned summed = summed_in(pattern); summed != 0) {
      by_level[summed].emplace(packed(pattern), PossibleTotal(i, series[i]));
    } else {
      plain.push_back(i);
    }
  }
  // A product such as "Total Care" has a total's name, and is still a part of the real one. So the
  // named series are tried without each other, and then again with those that are no totals.
  std::vector<std::size_t> found;
  const auto add_member = [&](std::size_t i) {
    for (auto& [summed, candidates] : by_level) {
      auto [one, end] = candidates.equal_range(packed(summed_over(keys[i], summed)));
      for (; one != end; ++one) {
        if (one->second.index != i) one->second.add(series[i]);
      }
    }
  };
  const auto take_totals = [&] {
    std::vector<std::size_t> rest;
    for (auto& [summed, candidates] : by_level) {
      std::erase_if(candidates, [&](const auto& entry) {
        const bool is_total = entry.second.adds_up(true);
        (is_total ? found : rest).push_back(entry.second.index);
        return is_total;
      });
    }
    std::ranges::sort(rest);
    return rest;
  };
  std::ranges::for_each(plain, add_member);
  std::ranges::for_each(take_totals(), add_member);
  std::ranges::copy(take_totals(), std::back_inserter(plain));

  // Each value column may have a grand total under any name.
  std::map<std::string, std::vector<std::size_t>> by_column;
  for (const std::size_t i : plain)
    by_column[summable < keys[i].size() ? keys[i].back() : ""].push_back(i);
  for (const auto& [column, members] : by_column) {
    const std::size_t largest =
        std::ranges::max(members, {}, [&](std::size_t i) { return latest_size(series[i]); });
    PossibleTotal candidate(largest, series[largest]);
    for (const std::size_t i : members) {
      if (i != largest) candidate.add(series[i]);
    }
    const bool is_at_end = largest == members.front() || largest == members.back();
    if ((is_at_end || members.size() > 3) && candidate.adds_up(false)) found.push_back(largest);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace emmsp::plan
