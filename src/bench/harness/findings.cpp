#include "bench/harness/findings.hpp"

#include <fmt/core.h>

#include <charconv>

namespace emmsp::bench {

void Section::add(NamedRow what, const Timing& timing, const NamedRow& derived) {
  what.emplace_back("runs", timing.samples.size());
  what.emplace_back("median-ms", 1e3 * timing.median());
  what.emplace_back("spread-percent", 100 * timing.spread());
  what.insert(what.end(), derived.begin(), derived.end());
  rows.push_back(std::move(what));
}

Section& Findings::add_section(std::string name, std::string title) {
  return sections.emplace_back(Section{std::move(name), std::move(title)});
}

double round_to_digits(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::string figure(double value) { return fmt::format("{:.10g}", round_to_digits(value, 3)); }

std::string duration_text(double seconds) {
  if (seconds >= 1) return figure(seconds) + " s";
  if (seconds >= 1e-3) return figure(1e3 * seconds) + " ms";
  if (seconds >= 1e-6) return figure(1e6 * seconds) + " µs";
  return figure(1e9 * seconds) + " ns";
}

std::string size_text(double bytes) {
  for (const char* unit : {" bytes", " KiB", " MiB", " GiB"}) {
    if (bytes < 1024) return figure(bytes) + unit;
    bytes /= 1024;
  }
  return figure(bytes) + " TiB";
}

std::string speed_text(double seconds, double baseline_seconds) {
  if (baseline_seconds > 1.1 * seconds)
    return figure(baseline_seconds / seconds) + " times as fast";
  if (seconds > 1.1 * baseline_seconds)
    return figure(seconds / baseline_seconds) + " times as slow";
  return "about as fast";
}

}  // namespace emmsp::bench
