// The report of tune.
#include <fmt/core.h>

#include <algorithm>

#include "commands/pages.hpp"
#include "commands/pages/phrases.hpp"
#include "commands/pages/series_page.hpp"
#include "commands/pages/values.hpp"

namespace emmsp::commands::pages {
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

void add_tunings(const Dataset& dataset, std::span<const Tuning> tunings, const std::string& unit,
                 SeriesPage& page) {
  std::vector<double> sizes;
  for (std::size_t i = 0; i < dataset.size(); ++i) {
    sizes.push_back(page.record(i, tunings[i]) ? recent_size(dataset.source(i).values) : NAN);
  }
  const std::vector<std::size_t> order = largest_first(sizes);
  if (order.empty()) return;
  if (dataset.size() == 1) {
    page.lead(choice_in_words(tunings[0], unit));
    return page.add(error_by_window(tunings[0], unit));
  }
  const std::vector<std::string> columns{"Series", "Chosen window", "Error when choosing",
                                         "Error when checked"};
  const auto add_row = [&](std::size_t i) {
    const WindowScore& best = chosen_score(tunings[i]);
    page.row({dataset.source(i).id, best.window, amount(best.mae_choose), amount(best.mae_check)});
  };
  page.heading("The largest series");
  page.table(columns, 1);
  std::for_each_n(order.begin(), std::min(order.size(), SeriesPage::most_listed), add_row);
  page.chart_first(order, [&](std::size_t i) {
    page.paragraph(choice_in_words(tunings[i], unit));
    page.add(error_by_window(tunings[i], unit));
  });
  page.list_all(order, columns, add_row);
}

}  // namespace
}  // namespace emmsp::commands::pages

std::string emmsp::commands::tune_page(const Dataset& dataset, const Caption& caption,
                                       std::span<const Tuning> tunings) {
  pages::SeriesPage page("Tuning", Model::classic, caption, dataset);
  pages::add_tunings(dataset, tunings, caption.unit, page);
  return page.finish();
}
