// What the chances of --above and --below are taken against, for any row.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "commands/settings.hpp"
#include "commands/survey.hpp"

namespace emmsp::commands {

class Budget {
 public:
  /// Throws Error if the file cannot be matched with the input's ids, or has no one column of
  /// amounts.
  Budget(const Threshold& threshold, const Settings& settings);

  /// Whether its amounts belong to times, and so add up over them.
  [[nodiscard]] bool has_times() const { return has_times_; }

  /// One amount for each run of a series or a total, or NaN where the file has none.
  [[nodiscard]] std::vector<double> amounts(std::span<const std::string> key,
                                            std::span<const plan::Run> runs,
                                            std::optional<plan::Statistic> statistic) const;

 private:
  struct Amount {
    calendar::Stamp start = 0;
    calendar::Stamp end = 0;
    double value = 0;
  };
  using Line = std::vector<Amount>;  ///< Those of one id, by time.

  void add_line(const plan::Key& key, Line line, std::size_t summable);
  [[nodiscard]] double amount_of(const Line& line, const plan::Run& run,
                                 std::optional<plan::Statistic> statistic) const;

  double number_;
  bool has_totals_;
  bool has_times_ = false;
  calendar::Stamp first_ = 0;  ///< The file's times run from here to `end_`.
  calendar::Stamp end_ = 0;
  unsigned absent_parts_ = 0;  ///< Those of the input's ids that the file lacks.
  std::vector<Line> lines_;
  /// By packed keys: the lines that add up to an id or a total, and the file's own totals.
  std::unordered_map<std::string, std::vector<std::size_t>> lines_of_;
  std::unordered_map<std::string, std::vector<std::size_t>> own_totals_;
};

}  // namespace emmsp::commands
