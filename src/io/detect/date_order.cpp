#include "io/detect/date_order.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "calendar/infer.hpp"
#include "io/base/message.hpp"

namespace emmsp::io {
namespace {

using calendar::DateOrder;

constexpr std::array<DateOrder, 3> date_orders{DateOrder::dmy, DateOrder::mdy, DateOrder::ymd};

/// How regular the days are: 0 if they have no common step, up to 1 if they have one and no gaps.
double regularity(const std::set<calendar::Stamp>& distinct, bool is_sub_daily) {
  const std::vector<calendar::Stamp> days(distinct.begin(), distinct.end());
  if (days.size() < 2) return 1;
  const calendar::Inference inference = calendar::infer_grid(days);
  if (inference.regularity != calendar::Inference::Regularity::regular) return 0;
  // Rows finer than daily should fill consecutive days. Hourly rows on the first of each month are
  // a misreading, however regular those days are.
  const calendar::TimeGrid daily{calendar::daily, days.front(), {}};
  const bool by_day = inference.grid.frequency.unit == calendar::Frequency::Unit::business_days;
  return calendar::coverage(is_sub_daily && !by_day ? daily : inference.grid, days);
}

}  // namespace

/// Reads a cell in each order, and adds its days. Gives no times if the order does not matter.
const DateOrderVote::Times& DateOrderVote::read(std::string_view cell) {
  constexpr std::size_t most_known = 4096;
  if (known_.size() == most_known) known_.clear();
  const auto [entry, is_new] = known_.try_emplace(std::string(cell));
  Times& times = entry->second;
  if (!is_new) return times;
  for (std::size_t i = 0; i < times.size(); ++i) {
    times[i] = calendar::parse_time(cell, date_orders[i]);
    if (times[i] && !times[i]->ordered) return times = {};
  }
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times[i])
      readings_[i].days.insert(calendar::round_down(times[i]->local, calendar::one_day));
  }
  return times;
}

void DateOrderVote::add(std::string_view cell, std::string_view clock, std::size_t line) {
  const Times& times = read(cell);
  if (!times[0] && !times[1] && !times[2]) return;
  for (std::size_t i = 0; i < times.size(); ++i) readings_[i].failures += times[i] ? 0 : 1;
  if (times[0] && !is_sub_daily_) {
    const std::string text = std::string(cell).append(clock);
    const calendar::Stamp day = calendar::round_down(times[0]->local, calendar::one_day);
    is_sub_daily_ = day == previous_day_ && text != previous_;
    previous_ = text;
    previous_day_ = day;
  }
  if (differs_) return;
  differs_ = times[0] && times[1] && times[0]->local != times[1]->local;
  if (differs_ || example_.empty()) example_ = cell, example_line_ = line;
}

std::size_t DateOrderVote::fewest_failures() const {
  return std::min({readings_[0].failures, readings_[1].failures, readings_[2].failures});
}

bool DateOrderVote::is_settled() const {
  // One or two dates that an order cannot read may be typing errors, so they do not rule it out.
  const auto is_close = [&](const OrderTrial& reading) {
    return reading.failures <= fewest_failures() + 2;
  };
  return std::count_if(readings_.begin(), readings_.end(), is_close) == 1;
}

DateOrder DateOrderVote::decide(const Origin& file) const {
  std::array<double, 3> scores{};
  for (std::size_t i = 0; i < scores.size(); ++i) {
    scores[i] = readings_[i].failures > fewest_failures() ? -1
                : is_settled()                            ? 1
                               : regularity(readings_[i].days, is_sub_daily_);
  }
  const auto beats = [](double a, double b) { return b < 0 ? a >= 0 : a > 0.5 && a > 1.5 * b; };
  const auto [dmy, mdy, ymd] = scores;
  // Dates like 24/01/31 are rare, so that order is chosen only if it is clearly the best.
  if (beats(ymd, std::max(dmy, mdy))) return DateOrder::ymd;
  if (beats(mdy, dmy)) return DateOrder::mdy;
  // Nobody writes the month first with dots.
  const bool dotted = example_.find('.') < example_.find_first_of("/-");
  if (beats(dmy, mdy) || dotted || !differs_) return DateOrder::dmy;
  refuse(file, example_line_,
         Message("{} may have the day or the month first, and the other dates do not settle it; "
                 "add {--date-order dmy} or {--date-order mdy}",
                 cite(example_)));
}

DateOrder decide_date_order(const Table& table, const TimeColumns& time) {
  const int clock = time.column(TimePart::hour);
  DateOrderVote vote;
  for (const Row& row : table.rows) vote.add(row.cell(time.main), row.cell(clock), row.line);
  if (!vote.matters()) return DateOrder::dmy;
  if (!table.is_sampled_whole && !vote.is_settled()) {
    Records records(table.dialect.only(time.used()), table.rows.back().line + 1);
    while (!vote.is_settled() && records.next()) {
      vote.add(cell_at(records.cells(), time.main), cell_at(records.cells(), clock),
               records.line());
    }
  }
  return vote.decide(table.file());
}

}  // namespace emmsp::io
