#include "forecast/dates/recurring_dates.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecast/dates/date_rules.hpp"
#include "forecast/dates/holiday_match.hpp"
#include "forecast/dates/lone_dates.hpp"
#include "forecast/dates/parameters.hpp"

namespace emmsp::forecasting {
namespace {

template <class Visit>
void for_each_rule(const DateSpans& stretches, int stretch, const Visit& visit) {
  for (int offset = 0; offset < stretches.days_each(); ++offset) {
    for (const int rule : DateRules(stretches.day(stretch) + offset, stretches.days_each() > 1))
      visit(rule);
  }
}

/// Occurrences that disagree with each other weaken a rule, so one freak day makes no date.
double strength_of(const Departures::InnovationSums& seen, double noise) {
  if (seen.count < 2) return 0;
  const double scatter = seen.squares - seen.sum * seen.mean();
  const double variance =
      std::max((scatter + prior_occurrences * noise * noise) / (seen.count - 1 + prior_occurrences),
               noise * noise);
  return std::abs(seen.mean()) * std::sqrt(seen.count / variance);
}

/// Dates overlap and lie side by side, so each is fitted again a few times.
void refit_all(Departures& departures, std::vector<DateEffect>& occasions, int sweeps) {
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (DateEffect& occasion : occasions) departures.refit(occasion);
  }
}

class DateSearch {
 public:
  DateSearch(const DateSpans& stretches, bool are_logarithms, Departures& departures,
             std::vector<DateEffect>& occasions)
      : stretches_(stretches),
        are_logarithms_(are_logarithms),
        noise_(departures.noise()),
        departures_(departures),
        occasions_(occasions),
        first_monthly_(departures.count()) {
    const int last_day = stretches.day(departures.count() - 1);
    while (first_monthly_ > 0 &&
           last_day - stretches.day(first_monthly_ - 1) < days_for_monthly_rule)
      --first_monthly_;
    for (int stretch = 0; stretch < departures.count(); ++stretch) {
      if (std::isnan(departures.innovation(stretch))) continue;
      for_each_rule(stretches, stretch, [&](int rule) {
        if (!is_monthly_rule(rule) || stretch >= first_monthly_) picks_.push_back({rule, stretch});
      });
    }
  }

  /// Of the rules whose strength passes `least`, adds the one that explains most.
  /// The strongest may be one that picks only some of a date's days, which happen to agree well.
  /// Its effect is shrunk a little, since it was chosen for its size.
  bool add_best(double least) {
    evidence_.assign(date_rule_count, {});
    for (const Pick& pick : picks_) evidence_[pick.rule].add(departures_.innovation(pick.stretch));
    int best = -1;
    double best_strength = 0;
    double most_explained = 0;
    for (int rule = 0; rule < date_rule_count; ++rule) {
      if (evidence_[rule].count == 0 || is_taken_[rule]) continue;
      const double own = strength(evidence_[rule]);
      const double explained = evidence_[rule].sum * evidence_[rule].mean();
      if (own <= least || explained <= most_explained) continue;
      best = rule;
      best_strength = own;
      most_explained = explained;
    }
    if (best < 0) return false;
    is_taken_[best] = true;
    occasions_.push_back({describe_rule(best), picked_by(best),
                          is_monthly_rule(best) ? first_monthly_ : 0,
                          evidence_[best].count / (best_strength * best_strength)});
    departures_.refit(occasions_.back());
    refit_all(departures_, occasions_, 1);
    return true;
  }

  /// A month's fourth Monday is often its last too, for years on end. Calendars say which is meant.
  void prefer_usual_rules() {
    for (int rule = 0; rule < date_rule_count && stretches_.days_each() == 1; ++rule) {
      if (!is_taken_[rule] || !is_weekday_of_year(rule)) continue;
      const auto date = std::ranges::find(occasions_, describe_rule(rule), &DateEffect::name);
      if (date == occasions_.end()) continue;
      const std::vector<int> seen = learnt_from(rule);
      const int day = stretches_.day(seen.front());
      for (const int other : DateRules(day, false)) {
        if (other == rule || !is_weekday_of_year(other) || learnt_from(other) != seen ||
            prevalence_of_rule(other, day) <= prevalence_of_rule(rule, day))
          continue;
        date->name = describe_rule(other);
        date->stretches = picked_by(other);
      }
    }
  }

 private:
  struct Pick {
    int rule;
    int stretch;
  };

  [[nodiscard]] double strength(const Departures::InnovationSums& seen) const {
    const double own = strength_of(seen, noise_);
    if (!are_logarithms_ || seen.sum > 0) return own;
    return std::min(own, deepest_fall * std::sqrt(seen.count) / noise_);
  }

  [[nodiscard]] std::vector<int> learnt_from(int rule) const {
    std::vector<int> found;
    for (const Pick& pick : picks_) {
      if (pick.rule == rule) found.push_back(pick.stretch);
    }
    return found;
  }

  const std::vector<int>& picked_by(int rule) {
    if (picked_by_.empty()) {
      picked_by_.resize(date_rule_count);
      for (int stretch = 0; stretch < stretches_.count(); ++stretch) {
        for_each_rule(stretches_, stretch, [&](int one) { picked_by_[one].push_back(stretch); });
      }
    }
    return picked_by_[rule];
  }

  const DateSpans& stretches_;
  bool are_logarithms_;
  double noise_;  ///< Before any date is taken out.
  Departures& departures_;
  std::vector<DateEffect>& occasions_;
  int first_monthly_;
  std::vector<Pick> picks_;  ///< Of the stretches that can be learnt from.
  std::vector<Departures::InnovationSums> evidence_;
  std::vector<bool> is_taken_ = std::vector<bool>(date_rule_count);
  std::vector<std::vector<int>> picked_by_;  ///< Past and future. Most series never need it.
};

/// The chance that some two or more of a date's days would depart as far as they do, if they were
/// like the days that no date explains. `unexplained` holds those days' innovations, ascending.
double chance_of(const DateEffect& date, const Departures& departures,
                 std::span<const double> unexplained) {
  std::vector<double> shares;
  for (const int stretch : date.stretches) {
    const double own = like_spike_share * (departures.innovation(stretch) + date.effect);
    if (stretch < date.learnt_from || std::isnan(own)) continue;
    const auto beyond = date.effect > 0
                            ? unexplained.end() - std::ranges::lower_bound(unexplained, own)
                            : std::ranges::upper_bound(unexplained, own) - unexplained.begin();
    shares.push_back((static_cast<double>(beyond) + unseen_spikes) /
                     static_cast<double>(unexplained.size()));
  }
  std::ranges::sort(shares);
  double least = 1;
  double ways = static_cast<double>(shares.size());
  for (int days = 2; days <= std::ssize(shares); ++days) {
    ways *= static_cast<double>(std::ssize(shares) - days + 1) / days;
    least = std::min(least, ways * std::pow(shares[days - 1], days));
  }
  return least;
}

/// Whether the best few dates are together too unlikely, where the number of rules that spikes
/// share by chance is Poisson. If they did, the better dates' days would be such spikes too.
bool are_too_many_for_chance(std::vector<double> chances, std::size_t days) {
  std::ranges::sort(chances);
  double orders = 1;
  for (int better = 0; better < std::ssize(chances); ++better) {
    const double spike_rate = std::sqrt(chances[better]) + 2.0 * better / static_cast<double>(days);
    orders *= better + 1;
    if (std::pow(distinct_rules * spike_rate * spike_rate, better + 1) / orders < dates_chance)
      return true;
  }
  return false;
}

/// Standard errors assume light tails, where spikes on random days will share some rule by chance.
/// So this drops the dates that the series' unexplained spikes could have made.
/// Their days are then unexplained too, which may bring down others.
void drop_chance_dates(const DateSpans& stretches, bool has_holidays, Departures& departures,
                       std::vector<DateEffect>& occasions) {
  for (std::size_t count = 0;
       !occasions.empty() && std::exchange(count, occasions.size()) != occasions.size();) {
    std::vector<double> unexplained;
    for (int stretch = 0; stretch < departures.count(); ++stretch) {
      if (const double innovation = departures.innovation(stretch); !std::isnan(innovation))
        unexplained.push_back(innovation);
    }
    std::ranges::sort(unexplained);
    // Weeks have fewer rules that differ, so chance has fewer tries.
    std::vector<double> chances;
    chances.reserve(occasions.size());
    for (const DateEffect& date : occasions) {
      chances.push_back(chance_of(date, departures, unexplained) / stretches.days_each());
    }
    const bool keeps_dates = has_holidays || are_too_many_for_chance(chances, unexplained.size());
    for (std::size_t i = chances.size(); i-- > 0;) {
      if (keeps_dates && chances[i] < further_date_chance) continue;
      departures.withdraw(occasions[i]);
      occasions.erase(occasions.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

}  // namespace

std::vector<DateEffect> find_recurring_dates(const DateSpans& stretches, bool are_logarithms,
                                             bool keeps_holidays, Departures& departures) {
  if (departures.noise() == 0 || departures.count() < fewest_stretches_for_dates) return {};
  std::vector<DateEffect> dates;
  DateSearch search(stretches, are_logarithms, departures, dates);
  if (!search.add_best(keeps_holidays ? further_date_strength : first_date_strength)) return {};
  while (dates.size() < most_dates && search.add_best(further_date_strength)) continue;
  drop_chance_dates(stretches, keeps_holidays, departures, dates);
  search.prefer_usual_rules();

  // In a history of under two years, many dates have come only once. If the others show that the
  // series keeps holidays, and no list names them, a lone departure of the same kind is one too.
  if (dates.size() >= 2 && !keeps_holidays && stretches.days_each() == 1)
    add_lone_dates(stretches, departures, dates);
  refit_all(departures, dates, final_sweeps);
  return dates;
}

}  // namespace emmsp::forecasting
