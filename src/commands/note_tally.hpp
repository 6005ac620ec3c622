// Counts the notes or errors of many series by topic, so that each topic takes one line.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/message.hpp"

namespace emmsp::commands {

/// Time is linear in the messages, and memory in the number of topics.
class NoteTally {
 public:
  /// The notes of one series must be added in a row. `file` and `id` may be empty.
  void add(std::string_view file, std::string_view id, const Message& message);

  /// A line for each topic, the commonest first, with the message of its first series:
  /// "sales.csv: 212 series ('a', 'b', 'c', ...), as for 'a': filled 3 missing points".
  /// The file is left out where there were several.
  [[nodiscard]] std::vector<std::string> lines(const Wording& wording = {},
                                               std::string_view things = "series") const;

 private:
  struct TopicCount {
    std::string file;
    Message first;
    std::vector<std::string> ids{};  ///< The first few.
    std::string last_id{};
    std::size_t count = 0;
    bool messages_differ = false;
  };

  std::vector<TopicCount> topics_;
  std::unordered_map<std::size_t, std::size_t> by_topic_;
};

}  // namespace emmsp::commands
