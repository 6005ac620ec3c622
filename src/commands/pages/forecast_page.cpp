// The report of forecast and matches.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "commands/pages.hpp"
#include "commands/pages/phrases.hpp"
#include "commands/pages/sections.hpp"
#include "commands/pages/survey.hpp"
#include "commands/pages/total.hpp"
#include "commands/pages/values.hpp"
#include "core/words.hpp"
#include "emmsp/emmsp.hpp"

namespace emmsp::commands::pages {
namespace {

/// The rows that the command writes: the steps, or their summaries.
void add_rows(const CloseLook& look, const Series& series, Options options, report::Page& page) {
  constexpr std::size_t most_rows = 400;
  options.levels = {look.level};
  const Forecast rows = options.summary ? forecast(series, options) : look.steps;
  if (rows.values.size() == 1) return;
  const bool are_steps = rows.stride == 1;
  const std::size_t count = std::min(rows.values.size(), most_rows);
  if (are_steps) page.begin_fold("The forecast as a table");
  std::vector<std::string> columns{are_steps ? "Time" : "From",
                                   are_steps ? "Forecast" : headline_name(look.statistic),
                                   fmt::format("{}% range", look.level)};
  if (!look.actual.empty()) columns.emplace_back("Actual");
  page.table(columns, 1);
  for (std::size_t row = 0; row < count; ++row) {
    const double low = rows.intervals.front().lower[row];
    const double high = rows.intervals.front().upper[row];
    const auto step_of = [&](std::size_t at) -> std::size_t {
      return look.source.timeline.row_index(rows.origin, at, rows.stride) - rows.origin;
    };
    const std::size_t step = step_of(row);
    const double actual =
        statistic_of(part_of(look.actual, step, step_of(row + 1)), look.statistic);
    const std::array texts{spoken_time(look.source, rows.origin + step),
                           amount(rows.values[row], "", high - low), range_text(low, high),
                           amount(actual, "", high - low)};
    page.row({texts.begin(), texts.begin() + std::ssize(columns)});
  }
  if (count < rows.values.size())
    page.paragraph(
        fmt::format("The table stops after {} rows. The command's output has them all.", count));
  if (are_steps) page.end_fold();
}

void add_lone_series(const Dataset& dataset, const Options& options, const Actuals& actuals,
                     std::string_view unit, SeriesPage& page) {
  const Series& series = dataset.series().front();
  if (!dataset.source(0).error.empty()) {
    page.record(0, {});
    return;
  }
  const CloseLook look(dataset.source(0), series, options,
                       actuals.after(dataset.source(0), find_horizon(series, options)), 1);
  if (!page.record(0, look.steps)) return;
  page.lead(forecast_sentences(look, "", unit));
  page.highlights(forecast_highlights(look, unit));
  page.add(forecast_chart(look, unit));
  add_rows(look, series, options, page);
  page.paragraph(trust_sentences(look, unit));
  if (!look.causes.empty()) page.heading("What the forecast is made of");
  add_ingredients(look, unit, page);
  page.heading(look.windows.empty() ? "The past" : "Similar times in the past");
  add_windows(look, unit, 2, page);
}

/// Leads with the total, then the largest series, then those that need a look.
class ManySeries {
 public:
  ManySeries(const Dataset& dataset, const Options& options, const Survey& survey,
             const Actuals& actuals, std::string_view unit, SeriesPage& page)
      : dataset_(dataset),
        options_(options),
        survey_(survey),
        actuals_(actuals),
        unit_(unit),
        page_(page) {
    std::vector<double> sizes;
    std::vector<double> stakes;
    bool has_negatives = false;
    for (const Outlook& outlook : survey.outlooks) {
      sizes.push_back(std::abs(outlook.forecast));
      stakes.push_back(outlook.stake());
      has_actuals_ = has_actuals_ || !std::isnan(outlook.actual);
      if (outlook.is_in_total) whole_ += outlook.forecast;
      has_negatives = has_negatives || outlook.forecast < 0;
    }
    largest_ = largest_first(sizes);
    doubtful_ = largest_first(stakes);
    const auto has_whole_horizon = [&](std::size_t i) {
      return survey.outlooks[i].horizon == survey.horizon;
    };
    adds_up_ = headline_statistic(options) != Summary::Statistic::max &&
               std::all_of(survey.members.begin(), survey.members.end(), has_whole_horizon);
    has_shares_ = adds_up_ && whole_ > 0 && !has_negatives;
  }

  void add() {
    if (largest_.empty()) return;
    if (!add_total()) {
      page_.lead(
          fmt::format("{} series were forecast. They have no total, since they differ in their "
                      "times or in what they measure. {}",
                      count_text(dataset_.size() - page_.failures()), attention()));
    }
    page_.heading(largest_.size() > SeriesPage::most_listed ? "The largest series"
                                                            : "The series, the largest first");
    page_.paragraph(
        "Each is compared with its latest stretch of the same length and place in its cycle.");
    page_.table(columns(), 1);
    for (const std::size_t i : first_listed(largest_)) add_row(i, "");
    if (!doubtful_.empty()) add_doubtful();
    page_.heading("A closer look");
    const auto add_charts = [&](std::size_t i) { add_series(i); };
    page_.chart_first(largest_, add_charts);
    page_.chart_first(doubtful_, add_charts);
    page_.list_all(largest_, columns(), [&](std::size_t i) { add_row(i, ""); });
    if (survey_.passed_over == 0) return;
    page_.paragraph(
        fmt::format("The {} smallest series were not forecast for this page, so it lacks the "
                    "model's notes and failures for them.",
                    count_text(survey_.passed_over)));
  }

 private:
  static SeriesPage::Order first_listed(SeriesPage::Order order) {
    return order.first(std::min(order.size(), SeriesPage::most_listed));
  }

  [[nodiscard]] std::string attention() const {
    const std::size_t count = doubtful_.size();
    const std::string look =
        count == 0 ? "none stands out"
                   : fmt::format("{} {} a look", count_text(count), count == 1 ? "needs" : "need");
    return fmt::format(
        "Of the {}series, {}{}.",
        survey_.passed_over > 0 ? count_text(Survey::most_series) + " largest " : "", look,
        page_.failures() == 0
            ? ""
            : fmt::format(", and {} could not be forecast", count_text(page_.failures())));
  }

  bool add_total() {
    const std::size_t count = survey_.members.size();
    if (count < 2 || survey_.horizon == 0) return false;
    const Total total(dataset_, survey_.members, actuals_, survey_.horizon);
    if (std::isnan(total.source.values.back())) return false;
    // The user's limits are for one series.
    Options options = options_;
    if (options.floor) *options.floor *= static_cast<double>(count);
    if (options.ceiling) *options.ceiling *= static_cast<double>(count);
    if (!std::isfinite(options.ceiling.value_or(0))) options.ceiling.reset();
    const CloseLook look(total.source, total.series, options, total.actual, 1);
    if (!look.steps.error.empty()) return false;
    const std::string members =
        count == dataset_.size()
            ? fmt::format("all {} series", count_text(count))
            : fmt::format("{} of the {} series", count_text(count), count_text(dataset_.size()));
    page_.lead(fmt::format("{} {}", forecast_sentences(look, members, unit_), attention()));
    page_.highlights(forecast_highlights(look, unit_));
    report::LineChart chart = forecast_chart(look, unit_);
    chart.title = "The total of " + members;
    chart.caption = fmt::format(
        "The total is forecast as a series of its own{}, since the series' ranges do not add up.",
        dataset_.file().factor_names.empty() ? "" : " and without the factors");
    if (adds_up_) {
      chart.caption += fmt::format(" Their own forecasts add up to {}.",
                                   amount(whole_, unit_, look.headline_high - look.headline_low));
    }
    if (count + page_.failures() < dataset_.size())
      chart.caption += " Series with other times are left out.";
    page_.add(chart);
    add_rows(look, total.series, options, page_);
    add_background(look);
    return true;
  }

  [[nodiscard]] std::vector<std::string> columns() const {
    std::vector<std::string> names{
        "Series", "Forecast " + lowercase(headline_name(headline_statistic(options_))),
        fmt::format("{}% range", headline_level(options_)), "Before", "Change"};
    if (has_actuals_) names.emplace_back("Actual");
    if (has_shares_) names.emplace_back("Share");
    return names;
  }

  /// A `reason` takes the place of the share, and stands beside the name.
  void add_row(std::size_t i, const std::string& reason) {
    const Outlook& outlook = survey_.outlooks[i];
    const double change = relative_change(outlook.forecast, outlook.before);
    std::vector<std::string> texts{
        dataset_.source(i).id, amount(outlook.forecast, "", outlook.high - outlook.low),
        range_text(outlook.low, outlook.high),
        amount(outlook.before, "", outlook.high - outlook.low), with_sign(change, percent(change))};
    if (has_actuals_) texts.push_back(amount(outlook.actual, "", outlook.high - outlook.low));
    if (!reason.empty()) {
      texts.insert(texts.begin() + 1, reason);
    } else if (has_shares_) {
      texts.push_back(outlook.is_in_total ? percent(outlook.forecast / whole_) : "");
    }
    page_.row({texts.begin(), texts.end()});
  }

  [[nodiscard]] std::string reason(std::size_t i) const {
    const grid::TimedSeries& source = dataset_.source(i);
    switch (survey_.outlooks[i].concern) {
      case Concern::missed:
        return "The actual values were far off";
      case Concern::shifted:
        return "Its level has just shifted";
      case Concern::ended_early:
        return "No values after " + spoken_time(source, source.values.size() - 1);
      case Concern::stalled:
        return "Stood at 0, which is unusual";
      case Concern::rises:
        return "A sharp rise is forecast";
      case Concern::falls:
        return "A sharp fall is forecast";
      case Concern::too_short:
        return "Too little history";
      case Concern::none:
        break;
    }
    return "";
  }

  void add_doubtful() {
    page_.heading("Series that need a look");
    if (doubtful_.size() > SeriesPage::most_listed) {
      page_.paragraph(
          fmt::format("Of {}, these have the most at stake.", count_text(doubtful_.size())));
    }
    std::vector<std::string> names = columns();
    if (has_shares_) names.pop_back();
    names.insert(names.begin() + 1, "Why");
    page_.table(names, 2);
    for (const std::size_t i : first_listed(doubtful_)) add_row(i, reason(i));
  }

  void add_series(std::size_t i) {
    const grid::TimedSeries& source = dataset_.source(i);
    const CloseLook look(source, dataset_.series()[i], options_,
                         actuals_.after(source, survey_.outlooks[i].horizon),
                         std::min(dataset_.size(), 2 * SeriesPage::most_charted));
    const std::string why = reason(i);
    page_.paragraph((why.empty() ? "" : why + ". ") + forecast_sentences(look, "", unit_));
    report::LineChart chart = forecast_chart(look, unit_);
    chart.height = 240;
    page_.add(chart);
    add_background(look);
  }

  void add_background(const CloseLook& look) {
    page_.begin_fold("What it is made of, and similar times in the past");
    page_.paragraph(trust_sentences(look, unit_));
    add_ingredients(look, unit_, page_);
    add_windows(look, unit_, 1, page_);
    page_.end_fold();
  }

  const Dataset& dataset_;
  const Options& options_;
  const Survey& survey_;
  const Actuals& actuals_;
  std::string_view unit_;
  SeriesPage& page_;
  std::vector<std::size_t> largest_;
  std::vector<std::size_t> doubtful_;
  double whole_ = 0;
  bool has_actuals_ = false;
  bool adds_up_ =
      false;  ///< `whole_` holds a forecast of each member of the total, for the same steps.
  bool has_shares_ = false;
};

}  // namespace
}  // namespace emmsp::commands::pages

std::string emmsp::commands::forecast_page(const Dataset& dataset, const Options& options,
                                           const Caption& caption) {
  pages::SeriesPage page("Forecast", options.model, caption, dataset);
  const pages::Actuals actuals(dataset);
  // A close look takes several calls. Through them the caller can still interrupt, but the share
  // stands.
  Options closely = options;
  if (options.progress)
    closely.progress = [&](double) { options.progress(dataset.size() == 1 ? 0 : 1); };
  if (dataset.size() == 1) {
    pages::add_lone_series(dataset, closely, actuals, caption.unit, page);
  } else {
    const pages::Survey survey(dataset, options, actuals, page);
    pages::ManySeries(dataset, closely, survey, actuals, caption.unit, page).add();
  }
  return page.finish();
}
