// The C library's calendar, which shares no code with the product's.
#pragma once

#include <array>
#include <cstdint>
#include <ctime>
#include <string>

namespace emmsp::test {

inline constexpr std::int64_t hour = 3600;
inline constexpr std::int64_t day = 24 * hour;

/// Seconds since 1970. Months and days out of range carry over, so day 0 is a month's end.
inline std::int64_t seconds_at(int year, int month, int day_of_month) {
  std::tm parts{};
  parts.tm_year = year - 1900;
  parts.tm_mon = month - 1;
  parts.tm_mday = day_of_month;
  return timegm(&parts);
}

/// Formats as strftime does.
inline std::string spell(std::int64_t seconds, const std::string& format = "%F %T") {
  const std::time_t time = seconds;
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 256> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format.c_str(), &parts)};
}

inline bool on_weekend(std::int64_t seconds) { return spell(seconds, "%u") > "5"; }

}  // namespace emmsp::test
