#include "commands/note_tally.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/wording.hpp"
#include "core/words.hpp"

namespace emmsp::commands {
namespace {

constexpr std::size_t ids_named = 3;
constexpr std::size_t longest_example = 300;

// A quote closes where no letter follows it, so that 'O'Brien' is one word.
std::size_t end_of_word(std::string_view text) {
  std::size_t from = 0;
  if (text.starts_with('\'')) {
    do {
      from = text.find('\'', from + 1);
    } while (from < text.size() - 1 && is_letter(text[from + 1]));
  }
  return std::min(text.find(' ', from), text.size());
}

void find_wording(std::string_view text, std::string& wording) {
  constexpr int words_of_a_place = 3;  // The colons of "future.csv: line 7:" end nothing.
  wording.clear();
  for (int words = 0; !text.empty();) {
    const std::size_t end = end_of_word(text);
    std::string_view word = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    const bool ends_clause = word.ends_with(':');
    if (!word.starts_with('\'') && !has_digit(word)) {
      while (!word.empty() && (word.back() == 's' || !is_letter(word.back())))
        word.remove_suffix(1);
      wording += word;
      ++words;
    }
    if (ends_clause && words > words_of_a_place) return;
  }
}

// A long list, such as that of a series' outliers, loses its middle but not the advice after it.
std::string abridged(const std::string& text) {
  if (text.size() <= longest_example) return text;
  const std::size_t head = text.rfind(", ", longest_example / 2);
  const std::size_t tail = text.find(", ", text.size() - longest_example / 3);
  if (head == std::string::npos || tail == std::string::npos) return text;
  return text.substr(0, head) + ", ..." + text.substr(tail);
}

}  // namespace

void NoteTally::add(std::string_view file, std::string_view id, std::string_view text) {
  find_wording(text, wording_);
  const auto [entry, is_new] = by_wording_.try_emplace(wording_, kinds_.size());
  if (is_new) kinds_.push_back({std::string(file), std::string(text), {}, {}});
  Kind& kind = kinds_[entry->second];
  kind.texts_differ = kind.texts_differ || kind.text != text;
  if (kind.file != file) kind.file.clear();
  if (!is_new && kind.last_id == id) return;
  kind.last_id = id;
  if (++kind.count <= ids_named) kind.ids.push_back(cite(id));
}

std::vector<std::string> NoteTally::lines(std::string_view things) const {
  std::vector<Kind> kinds = kinds_;
  std::stable_sort(kinds.begin(), kinds.end(),
                   [](const Kind& a, const Kind& b) { return a.count > b.count; });
  std::vector<std::string> lines;
  for (const Kind& kind : kinds) {
    std::string& line = lines.emplace_back(kind.file.empty() ? "" : kind.file + ": ");
    if (kind.count == 1) {
      // A file's own note needs no second name.
      if (things == "series") line += fmt::format("series {}: ", kind.ids.front());
    } else {
      line += fmt::format("{} {} (", kind.count, things);
      for (const std::string& id : kind.ids) line += (line.back() == '(' ? "" : ", ") + id;
      line += kind.count > ids_named ? ", ...)" : ")";
      line += kind.texts_differ ? fmt::format(", as for {}: ", kind.ids.front()) : ": ";
    }
    line += abridged(kind.text);
  }
  return lines;
}

}  // namespace emmsp::commands
