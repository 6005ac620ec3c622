#include "io/rows/bad_times.hpp"

#include <algorithm>

#include "core/wording.hpp"

namespace emmsp::io {

Message BadTimes::explain(Cells cells) {
  const std::string text = time_text(columns_, cells);
  if (text.empty())
    return Message("the time in column {} is empty; fill it in or remove the row",
                   table_.label(columns_.main));
  const auto week = calendar::parse_year_week(text);
  if (week && columns_.coding == TimeColumns::Coding::week) {
    return Message(
        "{} is not an ISO 8601 week, which is how weeks are numbered; date each week by its "
        "first day instead",
        cite(text));
  }
  return Message(
      "{} is not a valid time like {} on {}; correct or remove the row{}", cite(text),
      cite(time_text(columns_, table_.rows.front().views())),
      table_.file().describe(table_.rows.front().line),
      week ? ", or if the times are weeks, name the column 'week'" : order_advice(cells));
}

/// Offers another order of day and month only if it reads the sampled rows too.
Message BadTimes::order_advice(Cells cells) {
  TimeColumns other = columns_;
  for (const auto order : {calendar::DateOrder::dmy, calendar::DateOrder::mdy}) {
    other.order = order;
    if (!read_time(other, cells)) continue;
    const auto is_read = [&](const Row& row) { return read_time(other, row.views()).has_value(); };
    if (!reads_sample_.contains(order))
      reads_sample_[order] = std::all_of(table_.rows.begin(), table_.rows.end(), is_read);
    if (reads_sample_[order])
      return order == calendar::DateOrder::dmy ? ", or add {--date-order dmy}"
                                               : ", or add {--date-order mdy}";
  }
  return "";
}

}  // namespace emmsp::io
