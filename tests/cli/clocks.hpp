// Times as text, by the C library and by clock changes that are written out here.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <string>

namespace emmsp::test {

inline constexpr std::int64_t an_hour = 3600;
inline constexpr std::int64_t a_day = 24 * an_hour;

inline std::int64_t utc_seconds(int year, int month, int day, int hour = 0) {
  std::tm time{};
  time.tm_year = year - 1900;
  time.tm_mon = month - 1;
  time.tm_mday = day;
  time.tm_hour = hour;
  return ::timegm(&time);
}

inline std::string clock_text(std::int64_t seconds, const char* format = "%F %T") {
  const std::time_t time = seconds;
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), format, ::gmtime_r(&time, &parts));
  return text.data();
}

/// A zone in 2024. Its offsets are in hours.
struct Clocks {
  std::string name;
  int winter = 0;
  std::int64_t forward = 0;
  std::int64_t back = 0;

  [[nodiscard]] int offset(std::int64_t instant) const {
    const bool is_summer = forward < back ? instant >= forward && instant < back
                                          : instant >= forward || instant < back;
    return winter + (is_summer ? 1 : 0);
  }
  [[nodiscard]] std::int64_t local(std::int64_t instant) const {
    return instant + offset(instant) * an_hour;
  }
  [[nodiscard]] std::string stamp(std::int64_t instant) const {
    std::array<char, 20> text{};
    std::snprintf(text.data(), text.size(), "%+03d:00", offset(instant));
    return clock_text(local(instant)) + text.data();
  }
};

inline const Clocks berlin{"Europe/Berlin", 1, utc_seconds(2024, 3, 31, 1),
                           utc_seconds(2024, 10, 27, 1)};
inline const Clocks new_york{"America/New_York", -5, utc_seconds(2024, 3, 10, 7),
                             utc_seconds(2024, 11, 3, 6)};
/// Its clocks change at midnight, and its summer is in January.
inline const Clocks santiago{"America/Santiago", -4, utc_seconds(2024, 9, 8, 4),
                             utc_seconds(2024, 4, 7, 3)};

}  // namespace emmsp::test
