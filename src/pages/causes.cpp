// What a forecast is made of: its members, special days, factors and shifts.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/wording.hpp"
#include "pages/phrases.hpp"
#include "pages/sections.hpp"
#include "pages/time_axis.hpp"

namespace emmsp::pages {
namespace {

constexpr std::size_t most_effects = 40;
constexpr std::size_t most_factor_charts = 3;

std::string member_in_words(const std::string& name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 12> known{{
      {"short", "Similar short windows"},
      {"long", "Similar long windows"},
      {"window", "Similar windows"},
      {"structural", "Level, trend and seasons"},
      {"coarse", "Smoothed trend"},
      {"coarse-cycle", "Trend by weekday"},
      {"recent", "The latest values"},
      {"cycle", "The latest cycles"},
      {"long-cycle", "The latest weeks or years"},
      {"year-ago", "The same date in earlier years"},
      {"long-run", "The long-run average"},
      {"last", "The last value"},
  }};
  for (const auto& [member, words] : known) {
    if (member == name) return fmt::format("{} ({})", words, name);
  }
  return name;
}

void add_weights(std::span<const Cause> by_size, report::Page& page) {
  report::BarChart chart{
      .title = "The methods that were blended",
      .caption = "Each one's weight, in percent, follows how well it has forecast this series.",
      .groups = {{}}};
  for (const Cause& cause : by_size) {
    const double weight = std::round(100 * cause.value);
    if (cause.kind != Cause::Kind::member || weight < 1) continue;
    chart.categories.push_back(member_in_words(cause.name));
    chart.groups[0].values.push_back(weight);
  }
  if (!chart.categories.empty()) page.add(chart);
}

bool is_special_day(const Cause& cause) {
  return cause.kind == Cause::Kind::calendar || cause.kind == Cause::Kind::holiday;
}

/// The cause's first position within the forecast, or the end of its positions if it has none.
auto first_coming(const Cause& cause, const SeriesDetail& detail) {
  return std::lower_bound(cause.positions.begin(), cause.positions.end(), detail.steps.origin);
}

void add_effects(const SeriesDetail& detail, std::span<const Cause> causes,
                 const std::string& when_label, std::string_view unit, report::Page& page) {
  page.table({"Effect of", when_label, "On each " + value_noun(*detail.source)}, 2);
  for (const Cause& cause : causes.first(std::min(causes.size(), most_effects))) {
    std::string what = capitalized(cause.name);
    std::string when = "Throughout";
    if (cause.kind == Cause::Kind::factor) what = "A rise of 1 in " + cause.name;
    if (cause.kind == Cause::Kind::shift) what = "The level shift at " + cause.name;
    if (is_special_day(cause)) {
      const auto next = first_coming(cause, detail);
      when = cause.positions.empty()
                 ? ""
                 : spoken_day(*detail.source, next == cause.positions.end() ? next[-1] : *next);
    }
    page.row({what, when, signed_amount(cause.value, unit)});
  }
  if (causes.size() > most_effects)
    page.paragraph(fmt::format("{} smaller effects are left out.", causes.size() - most_effects));
}

void add_all_effects(const SeriesDetail& detail, std::string_view unit, report::Page& page) {
  std::vector<Cause> acting;
  std::vector<Cause> past;
  for (const Cause& cause : detail.causes) {
    if (cause.kind == Cause::Kind::member) continue;
    const bool is_past = is_special_day(cause) && !cause.positions.empty() &&
                         cause.positions.back() < detail.steps.origin;
    (is_past ? past : acting).push_back(cause);
  }
  if (acting.empty()) {
    page.paragraph("No special day, factor or level shift acts on this forecast.");
  } else {
    add_effects(detail, acting, "When", unit, page);
  }
  if (past.empty()) return;
  page.begin_fold("Special days outside the forecast");
  add_effects(detail, past, "Last seen", unit, page);
  page.end_fold();
}

void add_factor_charts(const SeriesDetail& detail, report::Page& page) {
  const std::size_t first = first_charted(detail.steps);
  const std::size_t end = detail.steps.origin + detail.steps.horizon;
  const double last_known = time_place(detail.steps.origin - 1);
  const std::span factors = detail.factors;
  for (const Factor& factor : factors.first(std::min(factors.size(), most_factor_charts))) {
    page.add(report::LineChart{
        .title = "The factor " + factor.name,
        .caption = "The forecast takes the values right of the dashed line as given.",
        .x = time_axis(*detail.source, first, end - 1),
        .lines = {{"", time_places(first, end - first), part_of(factor.values, first, end),
                   report::Line::Style::solid, 3}},
        .spans = {{.from = last_known, .to = last_known}},
        .height = 150});
  }
}

}  // namespace

void add_causes(const SeriesDetail& detail, std::string_view unit, report::Page& page) {
  if (detail.causes.empty()) return;
  add_all_effects(detail, unit, page);
  add_factor_charts(detail, page);
  add_weights(detail.causes, page);
}

}  // namespace emmsp::pages
