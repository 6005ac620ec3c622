#include "commands/note_tally.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/wording.hpp"

namespace emmsp::commands {
namespace {

constexpr std::size_t ids_named = 3;
constexpr std::size_t longest_example = 300;

// A long text, such as a list of outliers, loses whole words from its middle and keeps its advice.
std::string abridged(const std::string& text) {
  if (text.size() <= longest_example) return text;
  const std::size_t head = text.rfind(' ', longest_example / 2);
  const std::size_t tail = text.find(' ', text.size() - longest_example / 3);
  if (head == std::string::npos || tail == std::string::npos) return text;
  return text.substr(0, head) + " ..." + text.substr(tail);
}

}  // namespace

void NoteTally::add(std::string_view file, std::string_view id, const Message& message) {
  const auto [entry, is_new] = by_topic_.try_emplace(message.topic(), topics_.size());
  if (is_new) topics_.push_back({std::string(file), message});
  TopicCount& topic = topics_[entry->second];
  topic.messages_differ = topic.messages_differ || topic.first != message;
  if (topic.file != file) topic.file.clear();
  if (!is_new && topic.last_id == id) return;
  topic.last_id = id;
  if (++topic.count <= ids_named) topic.ids.push_back(cite(id));
}

std::vector<std::string> NoteTally::lines(const Wording& wording, std::string_view things) const {
  std::vector<TopicCount> topics = topics_;
  std::stable_sort(topics.begin(), topics.end(),
                   [](const TopicCount& a, const TopicCount& b) { return a.count > b.count; });
  std::vector<std::string> lines;
  for (const TopicCount& topic : topics) {
    std::string& line = lines.emplace_back(topic.file.empty() ? "" : topic.file + ": ");
    if (topic.count == 1) {
      // A file's own note needs no second name.
      if (things == "series") line += fmt::format("series {}: ", topic.ids.front());
    } else {
      line += fmt::format("{} {} (", topic.count, things);
      for (const std::string& id : topic.ids) line += (line.back() == '(' ? "" : ", ") + id;
      line += topic.count > ids_named ? ", ...)" : ")";
      line += topic.messages_differ ? fmt::format(", for example {}: ", topic.ids.front()) : ": ";
    }
    line += abridged(topic.first.text(wording));
  }
  return lines;
}

}  // namespace emmsp::commands
