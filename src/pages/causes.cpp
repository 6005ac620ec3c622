// What a forecast is made of: its members, special days, factors and shifts.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/wording.hpp"
#include "pages/phrases.hpp"
#include "pages/sections.hpp"
#include "pages/time_axis.hpp"
#include "report/scale.hpp"
#include "report/text.hpp"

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

const FactorResponse* response_to(const Cause& cause, const SeriesDetail& detail) {
  const auto found = std::ranges::find(detail.responses, cause.factor, &FactorResponse::factor);
  const bool is_quantity = cause.kind == Cause::Kind::factor && cause.on == cause.off;
  return is_quantity && found != detail.responses.end() ? &*found : nullptr;
}

/// A cause as a change that could really happen, and what that adds to a step.
std::pair<std::string, double> as_change(const Cause& cause, const SeriesDetail& detail) {
  if (cause.kind == Cause::Kind::shift) return {"The level shift at " + cause.name, cause.value};
  if (cause.kind != Cause::Kind::factor) return {capitalized(cause.name), cause.value};
  if (const FactorResponse* response = response_to(cause, detail))
    return {
        fmt::format("A rise of {} in {}", report::short_number(response->usual_change), cause.name),
        response->effect};
  if (cause.on == cause.off) return {"A rise of 1 in " + cause.name, cause.value};
  const Factor& factor = detail.factors[cause.factor];
  const auto spelled = [&](double value) {
    if (!(value >= 0 && value < static_cast<double>(factor.words.size())))
      return std::isnan(value) || !factor.words.empty() ? std::string("empty") : amount(value);
    return factor.words[static_cast<std::size_t>(value)];
  };
  return {fmt::format("{} being {}, not {}", factor.name, spelled(cause.on), spelled(cause.off)),
          cause.value};
}

void add_effects(const SeriesDetail& detail, std::span<const Cause> causes,
                 const std::string& when_label, std::string_view unit, report::Page& page) {
  page.table({"Effect of", when_label, "On each " + value_noun(*detail.source),
              "Mean size in this forecast"},
             2);
  for (const Cause& cause : causes.first(std::min(causes.size(), most_effects))) {
    const auto [what, effect] = as_change(cause, detail);
    std::string when = "Throughout";
    if (is_special_day(cause)) {
      const auto next = first_coming(cause, detail);
      when = cause.positions.empty()
                 ? ""
                 : spoken_day(*detail.source, next == cause.positions.end() ? next[-1] : *next);
    }
    page.row({what, when, signed_amount(effect, unit),
              cause.importance > 0 ? amount(cause.importance, unit) : ""});
  }
  if (causes.size() > most_effects)
    page.paragraph(fmt::format("{} smaller effects are left out.", causes.size() - most_effects));
}

void add_all_effects(const SeriesDetail& detail, std::string_view unit, report::Page& page) {
  std::vector<Cause> acting;
  std::vector<Cause> past;
  for (const Cause& cause : detail.causes) {
    if (cause.kind == Cause::Kind::member || cause.kind == Cause::Kind::sibling) continue;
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

void add_siblings(std::span<const Cause> causes, report::Page& page) {
  std::string list;
  for (const Cause& cause : causes) {
    if (cause.kind != Cause::Kind::sibling) continue;
    list +=
        (list.empty() ? "" : ", ") + report::shorten(cause.name, 60) + aside(percent(cause.value));
  }
  if (!list.empty())
    page.paragraph("Its effects were also learnt from these similar series: " + list + '.');
}

void add_factor_charts(const SeriesDetail& detail, std::string_view unit, report::Page& page) {
  const std::size_t first = first_charted(detail.steps);
  const std::size_t end = detail.steps.origin + detail.steps.horizon;
  const double last_known = time_place(detail.steps.origin - 1);
  const std::span responses = detail.responses;
  for (const FactorResponse& response :
       responses.first(std::min(responses.size(), most_factor_charts))) {
    const Factor& factor = detail.factors[response.factor];
    if (!response.factor_means.empty()) {
      page.add(report::LineChart{.title = "The forecast's response to " + factor.name,
                                 .caption = "Each dot is the forecast again, with all coming "
                                            "values of the factor moved up or down.",
                                 .x = {.label = "Mean coming " + factor.name},
                                 .y = {.label = "Mean forecast" + aside(std::string(unit))},
                                 .lines = {{"", response.factor_means, response.forecast_means,
                                            report::Line::Style::marked, 0}},
                                 .height = 200});
    }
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

std::string main_cause_sentence(const SeriesDetail& detail, std::string_view unit) {
  constexpr double least_share = 0.01;
  const auto main = std::ranges::max_element(detail.causes, {}, &Cause::importance);
  double size = 0;
  for (const double value : detail.steps.values)
    size += std::abs(value) / static_cast<double>(detail.steps.values.size());
  if (main == detail.causes.end() || !(main->importance > least_share * size)) return "";
  return fmt::format(" What matters most here is {}, which moves a value by {} on average.",
                     report::shorten(main->name, 60), amount(main->importance, unit));
}

void add_parts(const SeriesDetail& detail, std::string_view unit, report::Page& page) {
  constexpr std::size_t most_lines = 6;
  const Forecast& steps = detail.steps;
  std::multimap<double, const Part*, std::greater<>> largest_first;
  for (std::size_t p = 1; p < steps.parts.size(); ++p) {
    double size = 0;
    for (const double value : steps.parts[p].values) size += std::abs(value);
    if (size > 0) largest_first.emplace(size, &steps.parts[p]);
  }
  if (largest_first.empty()) return;
  const std::size_t count = steps.values.size();
  report::LineChart chart{
      .title = "What each part adds to the base",
      .caption = "A factor counts from its recent mean, or from a flag being off.",
      .x = time_axis(*detail.source, steps.origin, steps.origin + count - 1),
      .y = {.label = std::string(unit), .from_zero = true},
      .height = 220};
  for (const auto& [size, part] : largest_first) {
    if (chart.lines.size() == most_lines) break;
    chart.lines.push_back({part->name, time_places(steps.origin, count), part->values,
                           count <= 31 ? report::Line::Style::marked : report::Line::Style::solid});
  }
  page.add(chart);
}

void add_causes(const SeriesDetail& detail, std::string_view unit, report::Page& page) {
  if (detail.causes.empty()) return;
  add_all_effects(detail, unit, page);
  add_parts(detail, unit, page);
  add_factor_charts(detail, unit, page);
  add_siblings(detail.causes, page);
  add_weights(detail.causes, page);
}

}  // namespace emmsp::pages
