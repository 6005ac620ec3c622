// The names of months and weekdays in the languages that exports commonly use.
#pragma once

#include <string_view>

namespace emmsp::calendar {

/// 1 to 12 for a month's name or its first three or more letters, in any letter case; else 0.
int month_named(std::string_view word);

bool is_weekday_name(std::string_view word);

}  // namespace emmsp::calendar
