#include "commands/plan/budget.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/detect/columns.hpp"
#include "io/side/future.hpp"
#include "plan/input_totals.hpp"

namespace emmsp::commands {
namespace {

using calendar::Frequency;
using calendar::Stamp;

/// The grid of a file's distinct times. A single time has the shortest step there is, and so goes
/// whole to the row that holds it.
calendar::Timeline grid_of(const grid::Columns& columns) {
  std::vector<Stamp> times = columns.times;
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  std::int64_t months = 0, length = 0;
  const calendar::Date first = calendar::date_of(times.front());
  bool same_day = columns.has_stamps(), month_ends = columns.has_stamps();
  for (const Stamp time : times) {
    const calendar::Date date = calendar::date_of(time);
    same_day = same_day && date.day == first.day && calendar::time_of_day(time - times[0]) == 0;
    month_ends = month_ends && date.day == calendar::days_in_month(date.year, date.month);
    months = std::gcd(months, calendar::month_number(date) - calendar::month_number(first));
    length = std::gcd(length, time - times.front());
  }
  if (months > 0 && (same_day || month_ends)) {
    return calendar::Timeline(
        {{Frequency::Unit::months, months}, times.front(), {month_ends ? 31 : first.day}});
  }
  const auto unit = columns.has_stamps() ? Frequency::Unit::fixed : Frequency::Unit::none;
  return calendar::Timeline({{unit, std::max<std::int64_t>(length, 1)}, times.front(), {}});
}

/// The columns of amounts: the only one, one that is named as a budget or as the input's value, or
/// else one for each of the input's value columns.
std::vector<std::size_t> amount_columns(const io::Future& file, const Settings& settings) {
  std::vector<std::size_t> numeric;
  std::vector<std::string> names;
  for (std::size_t c = 0; c < file.columns.values.size(); ++c) {
    const grid::NumberColumn& column = file.columns.values[c];
    if (io::find_name(settings.survey->key_names, column.name) >= 0) {
      io::refuse(
          file.name, 0,
          Message("column {} was not read as the id; give {--id} by name", cite(column.name)));
    }
    if (std::ranges::all_of(column.rows, [](double value) { return std::isnan(value); })) continue;
    numeric.push_back(c);
    names.push_back(column.name);
  }
  const std::vector<std::string>& values = settings.read.values;
  const Survey& survey = *settings.survey;
  const bool has_several_values =
      survey.summable < survey.key_names.size() ||
      (survey.key_names == plan::Key{"unique_id"} && file.id_columns.empty());
  for (const std::string& name : {std::string("budget"), std::string("target"),
                                  values.size() == 1 ? values.front() : std::string("y")}) {
    if (const int found = io::find_name(names, name); found >= 0) return {numeric[found]};
  }
  if (numeric.size() == 1 || (has_several_values && !numeric.empty())) return numeric;
  io::refuse(file.name, 0,
             numeric.empty()
                 ? Message("no column holds numbers; add the amounts")
                 : Message("several columns hold numbers ({}); name the amounts' budget",
                           io::list_of(names)));
}

/// For each of the file's id columns, its place in the input's keys. Empty if its one column holds
/// whole ids, such as north/tea.
std::vector<std::size_t> places_of_ids(const io::Future& file, const Survey& survey) {
  std::vector<std::size_t> places;
  for (const std::string& name : file.id_columns) {
    const int place = io::find_name(survey.key_names, name);
    if (place < 0 && file.id_columns.size() == 1) return {};
    if (place < 0) {
      io::refuse(file.name, 0,
                 Message("its id {} is none of the input's, {}; name the columns alike", cite(name),
                         io::list_of(survey.key_names)));
    }
    places.push_back(place);
  }
  return places;
}

plan::Key split_id(std::string_view id, std::size_t parts) {
  plan::Key key;
  while (key.size() + 1 < parts && id.find('/') != std::string_view::npos) {
    key.emplace_back(id.substr(0, id.find('/')));
    id.remove_prefix(key.back().size() + 1);
  }
  key.emplace_back(id);
  key.resize(parts, std::string(plan::any_part));
  return key;
}

}  // namespace

Budget::Budget(const Threshold& threshold, const Settings& settings)
    : number_(threshold.number), has_totals_(settings.plan.totals) {
  if (!threshold.file.rows) return;
  const Survey& survey = *settings.survey;
  const io::Future& file = threshold.file.rows->timed_by("");
  const std::vector<std::size_t> columns = amount_columns(file, settings);
  const std::vector<std::size_t> places = places_of_ids(file, survey);
  const std::size_t parts = survey.key_names.size();
  const bool has_whole_ids = places.empty() && !file.id_columns.empty();
  absent_parts_ = has_whole_ids ? 0 : (1U << parts) - 1;
  for (const std::size_t place : places) absent_parts_ &= ~(1U << place);
  if (columns.size() > 1) absent_parts_ &= ~(1U << (parts - 1));
  const bool lacks_an_id = !places.empty() && (absent_parts_ & ((1U << survey.summable) - 1)) != 0;
  if (lacks_an_id && !has_totals_ && settings.plan.statistic == plan::Statistic::sum) {
    io::refuse(file.name, 0,
               Message("its amounts are by {}, so each is for a total of several series; add "
                       "{--totals}",
                       io::list_of(file.id_columns)));
  }
  has_times_ = !file.columns.times.empty();
  const calendar::Timeline timeline = has_times_ ? grid_of(file.columns) : calendar::Timeline();
  const plan::StepAxis axis(timeline, 0);
  first_ = end_ = axis.start_of(0);

  for (const auto& [cells, group] : file.groups) {
    if (!group.fault.empty()) throw MessageError(Error::Kind::data, group.fault);
    plan::Key key(parts, std::string(plan::any_part));
    if (has_whole_ids) key = split_id(cells.front(), parts);
    for (std::size_t p = 0; p < places.size(); ++p) key[places[p]] = cells[p];
    for (const std::size_t c : columns) {
      if (group.column_faults.contains(c))
        throw MessageError(Error::Kind::data, group.column_faults.at(c));
      Line line;
      for (const std::size_t row : group.rows) {
        const std::int64_t step =
            has_times_ ? timeline.grid().index_of(file.columns.times[row]) : 0;
        const Amount amount{axis.start_of(step), axis.end_of(step),
                            file.columns.values[c].rows[row]};
        end_ = std::max(end_, amount.end);
        if (!std::isnan(amount.value)) line.push_back(amount);
      }
      if (columns.size() > 1) key.back() = file.columns.values[c].name;
      add_line(key, std::move(line), survey.summable);
    }
  }
}

void Budget::add_line(const plan::Key& key, Line line, std::size_t summable) {
  const std::size_t number = lines_.size();
  lines_.push_back(std::move(line));
  const plan::Key as_total = plan::read_as_total(key, summable);
  unsigned stars = 0;
  for (std::size_t p = 0; p < key.size(); ++p) stars |= as_total[p] == plan::any_part ? 1U << p : 0;
  if (stars != absent_parts_) {
    // The file's own total is in no other, but a product such as "Total Care" still finds its line.
    own_totals_[plan::packed(as_total)].push_back(number);
    if (as_total != key) lines_of_[plan::packed(key)].push_back(number);
    return;
  }
  for (unsigned summed = 0; summed < (has_totals_ ? 1U << summable : 1); ++summed) {
    if ((summed & absent_parts_) == 0)
      lines_of_[plan::packed(plan::summed_over(key, summed))].push_back(number);
  }
}

double Budget::amount_of(const Line& line, const plan::Run& run,
                         std::optional<plan::Statistic> statistic) const {
  using plan::Statistic;
  // A budget for business days may start or end a weekend short of its period.
  const Stamp slack = (run.end - run.start) / 8;
  const bool has_one_time = end_ - first_ == 1;
  if (has_times_ && !has_one_time && (first_ > run.start + slack || end_ < run.end - slack))
    return NAN;
  auto one =
      has_times_ ? std::ranges::upper_bound(line, run.start, {}, &Amount::end) : line.begin();
  double sum = 0, covered = 0, extreme = NAN;
  for (; one != line.end() && (!has_times_ || one->start < run.end); ++one) {
    const Stamp overlap = std::min(one->end, run.end) - std::max(one->start, run.start);
    const double share =
        has_times_ ? static_cast<double>(overlap) / static_cast<double>(one->end - one->start) : 1;
    sum += share * one->value;
    covered += share;
    extreme = statistic == Statistic::min ? std::fmin(extreme, one->value)
                                          : std::fmax(extreme, one->value);
  }
  if (covered == 0 || is_extreme(statistic)) return extreme;
  return statistic == Statistic::mean ? sum / covered : sum;
}

std::vector<double> Budget::amounts(std::span<const std::string> key,
                                    std::span<const plan::Run> runs,
                                    std::optional<plan::Statistic> statistic) const {
  std::vector<double> amounts(runs.size(), number_);
  if (!std::isnan(number_)) return amounts;
  // Among totals, a shop's amount is for the shop's row. Without them it is a limit for each
  // series.
  const std::string wanted =
      plan::packed(plan::summed_over({key.begin(), key.end()}, has_totals_ ? 0 : absent_parts_));
  const auto& by_key = own_totals_.contains(wanted) ? own_totals_ : lines_of_;
  const auto found = by_key.find(wanted);
  if (found == by_key.end()) return amounts;
  for (const std::size_t line : found->second) {
    for (std::size_t r = 0; r < runs.size(); ++r) {
      const double amount = amount_of(lines_[line], runs[r], statistic);
      if (!std::isnan(amount)) amounts[r] = std::isnan(amounts[r]) ? amount : amounts[r] + amount;
    }
  }
  return amounts;
}

}  // namespace emmsp::commands
