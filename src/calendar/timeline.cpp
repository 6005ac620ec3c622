#include "calendar/timeline.hpp"

#include <array>
#include <cstdlib>
#include <numeric>
#include <string_view>

namespace emmsp::calendar {
namespace {

/// Writes digits into a fixed buffer: a backtest prints millions of stamps.
class StampWriter {
 public:
  void date(Stamp stamp) {
    const Date day = date_of(stamp);
    digits(day.year, 4);
    field('-', day.month, 2);
    field('-', day.day, 2);
  }

  /// `finest` is a stamp or step whose fraction of a second needs as many digits as any other's.
  void clock(Stamp stamp, Stamp finest) {
    const Stamp time = time_of_day(stamp);
    field(' ', time / one_hour, 2);
    field(':', time / one_minute % 60, 2);
    field(':', time / one_second % 60, 2);
    if (finest % one_millisecond != 0) {
      field('.', time % one_second, 6);
    } else if (finest % one_second != 0) {
      field('.', time % one_second / one_millisecond, 3);
    }
  }

  void zone(Zone zone) {
    if (zone.kind == Zone::Notation::utc) text_[size_++] = 'Z';
    if (zone.kind != Zone::Notation::offset) return;
    field(zone.minutes < 0 ? '-' : '+', std::abs(zone.minutes) / 60, 2);
    field(':', std::abs(zone.minutes) % 60, 2);
  }

  [[nodiscard]] std::string_view text() const { return {text_.data(), size_}; }

 private:
  void digits(std::int64_t value, std::size_t width) {
    for (std::size_t i = width; i-- > 0; value /= 10)
      text_[size_ + i] = static_cast<char>('0' + value % 10);
    size_ += width;
  }

  void field(char before, std::int64_t value, std::size_t width) {
    text_[size_++] = before;
    digits(value, width);
  }

  std::array<char, 40> text_{};
  std::size_t size_ = 0;
};

}  // namespace

void Timeline::append(std::int64_t index, std::string& out) const {
  const Stamp stamp = local_time(index);
  if (!has_stamps()) {
    out += std::to_string(stamp);
    return;
  }
  StampWriter writer;
  writer.date(stamp);
  if (!is_daily_or_coarser(frequency())) {
    writer.clock(stamp, std::gcd(grid_.origin, frequency().count));
    writer.zone(zone_at(index));
  }
  out += writer.text();
}

std::string Timeline::format(std::int64_t index) const {
  std::string text;
  append(index, text);
  return text;
}

void append_stamp(Stamp stamp, bool has_clock, Zone zone, std::string& out) {
  StampWriter writer;
  writer.date(stamp);
  if (has_clock) {
    writer.clock(stamp, stamp);
    writer.zone(zone);
  }
  out += writer.text();
}

std::string to_text(Stamp stamp) {
  std::string text;
  append_stamp(stamp, time_of_day(stamp) != 0, {}, text);
  return text;
}

}  // namespace emmsp::calendar
