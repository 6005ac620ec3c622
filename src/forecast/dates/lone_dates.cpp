#include "forecast/dates/lone_dates.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "calendar/stamp.hpp"
#include "calendar/timeline.hpp"
#include "forecast/dates/holiday_match.hpp"
#include "forecast/dates/parameters.hpp"

namespace emmsp::forecasting {
namespace {

class LoneDateSearch {
 public:
  LoneDateSearch(const DateSpans& stretches, Departures& departures, std::vector<DateEffect>& dates)
      : stretches_(stretches),
        departures_(departures),
        dates_(dates),
        unit_(std::copysign(departures.noise(), dates.front().effect)),
        explained_(stretches.count()),
        is_tried_(departures.count()) {
    for (const DateEffect& date : dates) {
      for (const int stretch : date.stretches) explained_[stretch] += date.effect / unit_;
    }
  }

  void run() {
    std::optional<HolidayMatch> match;
    for (int tries = 0; tries < most_dates && dates_.size() < most_dates; ++tries) {
      const int stretch = strongest();
      if (stretch < 0) return;
      is_tried_[stretch] = true;
      if (!match)
        match.emplace(stretches_.day(0), days_seen(), stretches_.day(stretches_.count() - 1));
      const Recurrence recurrence = match->recurrence_of(stretches_.day(stretch));
      if (recurrence.lasting >= least_lasting_chance) add(stretch, recurrence);
    }
  }

 private:
  [[nodiscard]] bool is_weekend(int stretch) const {
    return calendar::weekday(stretches_.day(stretch) * calendar::one_day) > 4;
  }

  /// In deviations, toward the dates' side. A weekend tells nothing of holidays, and gives NaN.
  [[nodiscard]] double strength_of(int stretch) const {
    return is_weekend(stretch) ? std::nan("") : departures_.innovation(stretch) / unit_;
  }

  /// Of the stretches that no date explains, or -1 if none is strong enough.
  [[nodiscard]] int strongest() const {
    int best = -1;
    double most = first_date_strength;
    for (int stretch = 0; stretch < departures_.count(); ++stretch) {
      if (is_tried_[stretch] || explained_[stretch] > special_day_strength) continue;
      if (const double strength = strength_of(stretch); strength > most) {
        best = stretch;
        most = strength;
      }
    }
    return best;
  }

  [[nodiscard]] std::vector<HolidayMatch::Seen> days_seen() const {
    using Seen = HolidayMatch::Seen;
    std::vector<Seen> seen(stretches_.day(departures_.count() - 1) - stretches_.day(0) + 1);
    for (int stretch = 0; stretch < departures_.count(); ++stretch) {
      const double strength = strength_of(stretch) + explained_[stretch];
      if (std::isnan(strength)) continue;
      seen[stretches_.day(stretch) - stretches_.day(0)] =
          strength > special_day_strength ? Seen::special : Seen::ordinary;
    }
    return seen;
  }

  void add(int lone, const Recurrence& recurrence) {
    const double strength = strength_of(lone);
    DateEffect date{recurrence.name, {lone}, 0, 1 / (strength * strength)};
    if (date.name.empty()) date.name = calendar::to_text(stretches_.day(lone) * calendar::one_day);
    for (int stretch = departures_.count(); stretch < stretches_.count(); ++stretch) {
      const auto found = recurrence.chances.find(stretches_.day(stretch));
      // A holiday that moves by the moon is a lone day in each year, but must act only once.
      if (found == recurrence.chances.end() || 2 * explained_[stretch] > strength) continue;
      // A weekend may be so unlike a working day that a holiday makes no difference to it.
      const double chance = is_weekend(stretch) ? found->second / 2 : found->second;
      if (std::min(chance, 1 - chance) >= least_doubtful_chance) date.doubtful.push_back(stretch);
      if (chance <= 0.5) continue;
      date.stretches.push_back(stretch);
      explained_[stretch] += strength;
    }
    departures_.refit(dates_.emplace_back(std::move(date)));
  }

  const DateSpans& stretches_;
  Departures& departures_;
  std::vector<DateEffect>& dates_;
  double unit_;
  std::vector<double> explained_;  ///< By the dates so far, in the strengths' unit.
  std::vector<bool> is_tried_;
};

}  // namespace

void add_lone_dates(const DateSpans& stretches, Departures& departures,
                    std::vector<DateEffect>& dates) {
  LoneDateSearch(stretches, departures, dates).run();
}

}  // namespace emmsp::forecasting
