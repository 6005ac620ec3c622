// The report of tune.
#include <fmt/core.h>

#include <algorithm>

#include "pages/pages.hpp"
#include "pages/phrases.hpp"
#include "pages/series_page.hpp"

namespace emmsp::pages {
namespace {

const WindowScore& chosen_score(const Tuning& tuning) {
  return *std::find_if(tuning.scores.begin(), tuning.scores.end(),
                       [&](const WindowScore& score) { return score.window == tuning.chosen; });
}

report::LineChart error_by_window(const Tuning& tuning, const std::string& unit) {
  report::Line choose{.name = "First two thirds of the origins",
                      .style = report::Line::Style::marked};
  report::Line check{.name = "Last third", .style = report::Line::Style::marked};
  for (const WindowScore& score : tuning.scores) {
    choose.x.push_back(score.window);
    choose.y.push_back(score.mae_choose);
    check.y.push_back(score.mae_check);
  }
  check.x = choose.x;
  const double chosen = tuning.chosen;
  return {.title = "Error against window length",
          .caption =
              "The window is chosen on the earlier origins. The later ones show whether the choice "
              "holds.",
          .x = {.label = "Window length (points)", .whole = true},
          .y = {.label = "Mean absolute error" + aside(unit)},
          .lines = {choose, check},
          .spans = {{"Chosen", chosen, chosen}}};
}

std::string choice_in_words(const Tuning& tuning, const std::string& unit) {
  const WindowScore& best = chosen_score(tuning);
  std::string text = fmt::format("A window of {} points did best, and missed by {} on average.",
                                 best.window, amount(best.mae_choose, unit));
  if (!std::isfinite(best.mae_check)) return text;
  return text +
         fmt::format(" On later forecasts, which played no part in the choice, it missed by {}.",
                     amount(best.mae_check, unit));
}

}  // namespace

std::string draw(const PageBasics& basics, std::span<const Tuning> tunings) {
  SeriesPage page("Tuning", basics);
  if (basics.largest.empty()) return page.finish();
  if (tunings.size() == 1) {
    page.lead(choice_in_words(tunings[0], basics.unit));
    page.add(error_by_window(tunings[0], basics.unit));
    return page.finish();
  }
  const auto cells = [&](std::size_t i) -> SeriesPage::Texts {
    const WindowScore& best = chosen_score(tunings[i]);
    return {std::to_string(best.window), amount(best.mae_choose), amount(best.mae_check)};
  };
  const SeriesPage::SeriesTable layout{
      {"Chosen window", "Error when choosing", "Error when checked"}, cells};
  page.heading("The largest series");
  page.list_largest(layout);
  page.chart_each([&](std::size_t i) {
    page.paragraph(choice_in_words(tunings[i], basics.unit));
    page.add(error_by_window(tunings[i], basics.unit));
  });
  page.list_all(layout);
  return page.finish();
}

}  // namespace emmsp::pages
