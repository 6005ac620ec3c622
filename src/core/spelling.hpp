// Finds what a mistyped word was meant to be.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

namespace emmsp {

/// Insertions, deletions, changes and swaps of neighbours, ignoring the case of ASCII letters.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  for (std::size_t j = 0; j <= b.size(); ++j) row[j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i, j) ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j);
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

/// The word that `typed` misspells or begins, or nothing if none is close.
inline std::string nearest_word(std::string_view typed, const std::vector<std::string>& words) {
  const std::size_t too_far = std::min<std::size_t>(typed.size() / 4 + 2, 4);
  std::size_t least = too_far;
  std::string nearest;
  for (const std::string& word : words) {
    if (word.size() >= typed.size() + too_far || typed.size() >= word.size() + too_far) continue;
    const std::size_t distance = edit_distance(typed, word);
    if (distance < least && distance < typed.size()) {
      least = distance;
      nearest = word;
    }
  }
  if (!nearest.empty() || typed.size() < 3) return nearest;
  const auto begun = std::find_if(words.begin(), words.end(),
                                  [&](const std::string& word) { return word.starts_with(typed); });
  return begun == words.end() ? nearest : *begun;
}

}  // namespace emmsp
