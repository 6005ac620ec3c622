// Counts the notes or errors of many series by kind, so that each kind takes one line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace emmsp::commands {

/// Two texts are of one kind if they differ only in numbers, times, quoted names, plurals, and
/// what follows a colon. Time is linear in the texts, and memory in the number of kinds.
class NoteTally {
 public:
  /// The notes of one series must be added in a row. `file` and `id` may be empty.
  void add(std::string_view file, std::string_view id, std::string_view text);

  /// A line for each kind, the commonest first, with the text of its first series:
  /// "sales.csv: 212 series ('a', 'b', 'c', ...), as for 'a': filled 3 missing points".
  /// The file is left out where there were several.
  [[nodiscard]] std::vector<std::string> lines(std::string_view things = "series") const;

 private:
  struct Kind {
    std::string file;
    std::string text;
    std::vector<std::string> ids;  ///< The first few.
    std::string last_id;
    std::size_t count = 0;
    bool texts_differ = false;
  };

  std::vector<Kind> kinds_;
  std::unordered_map<std::string, std::size_t> by_wording_;
  std::string wording_;  ///< Kept between calls, to spare an allocation for each.
};

}  // namespace emmsp::commands
