#include "forecast/effects/design.hpp"

#include <algorithm>
#include <cmath>

#include "forecast/series/parameters.hpp"

namespace emmsp::forecasting {

/// The day's first two harmonics, which most effects' shapes make do with.
constexpr int hour_waves = 4;

/// The one definition of the regressors. It hands them in order to a sink, which either writes a
/// row or notes where each group lies.
template <class Sink>
class Regressors {
 public:
  Regressors(const Design& design, const StepState& step, Sink& sink)
      : design_(design), step_(step), sink_(sink) {
    if (design.detail_ == Detail::products && design.scale.is_daily()) phases_ = step.phases;
    if (design.detail_ == Detail::products && is_sub_daily())
      phases_ = std::span(step.phases).first(hour_waves + 1);
  }

  void list() {
    group(Kind::detail, step_.trend);
    sink_.end_term();
    cycles();
    sink_.end_term();
    special_days();
    sink_.end_term();
    if (design_.has_holidays) holidays();
    sink_.end_term();
    list_factors();
  }

  void list_factors() {
    for (std::size_t f = 0; f < design_.factors.size(); ++f) {
      factor(design_.factors[f], step_.factors[f]);
      sink_.end_term();
    }
  }

 private:
  using Detail = Design::Detail;
  using Kind = RegressorGroup::Kind;
  using Role = HolidayStep::Role;
  using Values = std::span<const float>;

  [[nodiscard]] bool is_sub_daily() const { return design_.scale.is_sub_daily(); }
  [[nodiscard]] Values first_year_waves() const { return Values(step_.year).first(2); }

  template <class... Floats>
  void group(Kind kind, Floats... values) {
    sink_.begin_group(kind);
    (sink_.put(values), ...);
  }

  void put_products(float value, Values others) {
    for (const float other : others) sink_.put(value * other);
  }

  void products(float value, Values others, Kind kind = Kind::detail) {
    sink_.begin_group(kind);
    put_products(value, others);
  }

  /// The year's harmonics shrink with their order, so the first ones each have their own variance.
  void cycles() {
    const TimeScale& scale = design_.scale;
    for (int k = 1; k <= design_.harmonics; ++k) {
      if (k <= 3 || (scale.months == 0 && (k == 4 || k == 11))) sink_.begin_group(Kind::detail);
      sink_.put(step_.year[2 * k - 2]);
      if (2 * k * scale.months != 12) sink_.put(step_.year[2 * k - 1]);
    }
    if (is_sub_daily() && design_.harmonics > 0) {
      sink_.begin_group(Kind::detail);
      for (const float wave : first_year_waves())
        put_products(wave, Values(step_.hour).first(hour_waves));
    }
    if (scale.is_daily()) products(1, step_.month);
    if (design_.weeks == 0) return;
    sink_.begin_group(Kind::words);
    sink_.put_one_of(design_.weeks, step_.week);
  }

  void special_days() {
    if (design_.scale.months == 1) products(1, step_.working_days);
    if (!design_.has_feasts) return;
    // A longer step has three of Easter's: the week before it, its own days, and the week after.
    const bool has_days = design_.scale.step <= calendar::one_day;
    if (has_days) products(1, Values(step_.feasts).first(year_end_days), Kind::words);
    products(1, Values(step_.feasts).subspan(year_end_days, has_days ? easter_days : 3),
             has_days ? Kind::words : Kind::detail);
  }

  void holidays() {
    const HolidayStep& step = step_.holidays;
    const auto& shared = step.shared;
    const bool has_days = is_sub_daily() || design_.scale.is_daily();
    const auto named = [&](Kind kind, std::initializer_list<Role> roles) {
      sink_.begin_group(kind);
      for (const auto& name : step.named) {
        for (const Role role : roles) sink_.put(name[role]);
      }
    };
    group(Kind::main, shared[Role::on_the_day]);
    group(Kind::detail, shared[Role::before], shared[Role::after]);
    named(Kind::words, {Role::on_the_day});
    if (design_.detail_ > Detail::lines) named(Kind::word_details, {Role::before, Role::after});
    if (!has_days && design_.detail_ == Detail::products)
      named(Kind::word_details, {Role::second_week_after});
    if (!has_days) return;
    group(Kind::words, shared[Role::at_weekend], step.observed, step.bridge, step.working_weekend);
    if (design_.detail_ < Detail::products) return;
    named(Kind::word_details, {Role::at_weekend});
    if (!is_sub_daily()) {
      named(Kind::word_details, {Role::run_up});
      products(shared[Role::on_the_day], phases_);
      return;
    }
    const float is_day_off = shared[Role::on_the_day] - shared[Role::at_weekend];
    products(is_day_off, step_.hour);
    sink_.begin_group(Kind::detail);
    for (const float value : {shared[Role::at_weekend], shared[Role::before], shared[Role::after],
                              step.working_weekend})
      put_products(value, Values(step_.hour).first(hour_waves));
    sink_.begin_group(Kind::word_details);
    for (const auto& name : step.named)
      put_products(name[Role::on_the_day], Values(step_.hour).first(hour_waves));
  }

  void factor(const FactorCoding& coding, const StepState::OfFactor& state) {
    if (coding.is_past) {
      products(
          1, Values(state.values).first(design_.detail_ > Detail::lines ? state.values.size() : 2),
          Kind::words);
    } else if (coding.kind == FactorCoding::Kind::quantity) {
      quantity(coding, state);
    } else if (coding.kind == FactorCoding::Kind::flag) {
      flag(state.values[0], state.values[1], state.next);
    } else {
      words(static_cast<int>(coding.words.size()) - 1, state);
    }
  }

  void flag(float on, float before, float next) {
    group(Kind::main, on);
    if (design_.detail_ == Detail::lines) return;
    // A flag that is on further than ever before must still act in proportion.
    group(Kind::detail, before, next, on * std::clamp(before, 0.0F, 1.0F),
          on * std::clamp(next, 0.0F, 1.0F));
    products(on, step_.drifts, Kind::drift);
    products(on, phases_);
  }

  /// Any unusual word is a flag, and each of the `others` adds its own difference.
  void words(int others, const StepState::OfFactor& state) {
    const auto is_unusual = [](float word) { return std::min(word, 1.0F); };
    flag(is_unusual(state.values[0]), is_unusual(state.values[1]), is_unusual(state.next));
    if (others < 2) return;
    sink_.begin_group(Kind::words);
    sink_.put_one_of(others, static_cast<int>(state.values[0]) - 1);
    if (design_.detail_ < Detail::products) return;
    sink_.begin_group(Kind::word_details);
    for (const float word : {state.values[1], state.next})
      sink_.put_one_of(others, static_cast<int>(word) - 1);
  }

  /// Each bend starts at its knot and runs away from the median, so the line stays the slope there.
  void put_bends(const FactorCoding& coding, float value) {
    for (const float knot : coding.knots)
      sink_.put(std::max(knot > 0 ? value - knot : knot - value, 0.0F));
  }

  void quantity(const FactorCoding& coding, const StepState::OfFactor& state) {
    const float value = state.values[0];
    group(Kind::main, value);
    if (design_.detail_ == Detail::lines) return;
    sink_.begin_group(Kind::detail);
    put_bends(coding, value);
    group(Kind::detail, state.values[1], state.next, state.smoothed);
    products(value, step_.drifts, Kind::drift);
    if (!is_sub_daily()) return products(value, phases_);
    if (design_.detail_ < Detail::products) return;

    // Heat and cold act at different hours and seasons, and buildings are slow to follow either.
    const auto by_side = [&](Values others) {
      products(std::max(value, 0.0F), others);
      put_products(std::max(-value, 0.0F), others);
    };
    by_side(phases_);
    by_side(first_year_waves());
    sink_.begin_group(Kind::detail);
    put_bends(coding, state.smoothed_days[0]);
    group(Kind::detail, state.smoothed_days[1]);
    put_bends(coding, state.smoothed_days[1]);
  }

  const Design& design_;
  const StepState& step_;
  Sink& sink_;
  Values phases_;
};

namespace {

struct RegressorWriter {
  float* next;

  void begin_group(RegressorGroup::Kind /*kind*/) {}
  void end_term() {}
  void put(float value) { *next++ = value; }

  /// An index outside the count leaves them all 0.
  void put_one_of(int count, int index) {
    std::fill_n(next, count, 0.0F);
    if (index >= 0 && index < count) next[index] = 1;
    next += count;
  }
};

struct LayoutWriter {
  std::vector<int>& term_ends;
  std::vector<RegressorGroup>& groups;
  int size = 0;

  void begin_group(RegressorGroup::Kind kind) { groups.push_back({kind, size, 0}); }
  void end_term() { term_ends.push_back(size); }
  void put(float /*value*/) { put_one_of(1, 0); }

  void put_one_of(int count, int /*index*/) {
    groups.back().count += count;
    size += count;
  }
};

}  // namespace

Design::Design(std::span<const Training> trainings, const Calendar& calendar)
    : scale(trainings.front().scale), has_holidays(scale.uses_holidays(calendar)) {
  for (std::size_t f = 0; f < trainings.front().input->factor_count(); ++f)
    factors.emplace_back(trainings, f);
  if (has_holidays) holidays = HolidayCoding(trainings, calendar.holidays);
  if (std::ranges::any_of(trainings, &Training::has_seen_year)) {
    const int most = scale.is_sub_daily() ? sub_daily_year_harmonics : year_harmonics;
    harmonics = static_cast<int>(std::min<double>(std::round(scale.steps_in_year()) / 2, most));
  }
  if (harmonics > 0 && scale.step == days_in_week * calendar::one_day &&
      trainings.size() >= fewest_members_for_weeks) {
    harmonics = harmonics_beside_weeks;
    weeks = week_effects;
    const auto last_time = [](const Training& one) {
      return one.input->time_at(one.range.end - 1);
    };
    last_day = static_cast<int>(calendar::floor_div(
        last_time(*std::ranges::max_element(trainings, {}, last_time)), calendar::one_day));
  }
  // Listed holidays say more, and a lone series has its recurring dates.
  has_feasts = trainings.size() > 1 && !has_holidays && harmonics > 0 && scale.takes_holidays();

  lay_out();
  for (int words = most_words; size() > most_regressors; lay_out()) {
    // The rarest words go first, since each has only a few rows to learn from.
    if (words <= most_words / 2 && detail_ > Detail::lines) {
      detail_ = detail_ == Detail::products ? Detail::bends : Detail::lines;
      continue;
    }
    words /= 2;
    holidays.limit_to(words);
    for (FactorCoding& coding : factors)
      coding.words.resize(std::min<std::size_t>(coding.words.size(), words + 1));
  }
}

int Design::holiday_shapes() const {
  if (!has_holidays || !scale.is_sub_daily() || detail_ < Detail::products) return 0;
  constexpr int other_kinds_of_day = 4;
  return static_cast<int>(StepState().hour.size()) +
         hour_waves * (other_kinds_of_day + holidays.slot_count);
}

void Design::lay_out() {
  term_ends_.clear();
  groups_.clear();
  StepState blank;
  blank.factors.resize(factors.size());
  blank.holidays.named.resize(holidays.slot_count);
  LayoutWriter writer{term_ends_, groups_};
  Regressors(*this, blank, writer).list();
  std::erase_if(groups_, [](const RegressorGroup& group) { return group.count == 0; });
}

void Design::write_row(const StepState& step, float* row) const {
  RegressorWriter writer{row + first_of(trend_term)};
  Regressors(*this, step, writer).list();
}

void Design::write_factors(const StepState& step, float* row) const {
  RegressorWriter writer{row + first_of(first_factor_term)};
  Regressors(*this, step, writer).list_factors();
}

}  // namespace emmsp::forecasting
