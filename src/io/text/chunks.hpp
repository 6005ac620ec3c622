// Cuts a file's text into chunks of whole records, which threads can split on their own.
#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "core/message.hpp"
#include "io/text/text.hpp"

namespace emmsp::io {

inline constexpr char no_separator = '\n';

/// Everything needed to split a file into cells. Each pass makes its own Records from it.
struct Dialect {
  ByteSource* source = nullptr;
  std::string encoding;           ///< Empty to detect it.
  char separator = no_separator;  ///< A space stands for any run of spaces and tabs.
  bool is_exact = false;          ///< It was written from typed cells, so none is split wrongly.

  std::shared_ptr<ByteSource> owned{};

  [[nodiscard]] const Origin& file() const { return source->origin; }

  /// For a pass that needs only these columns. Any others may be empty in it.
  [[nodiscard]] Dialect only(const std::vector<int>& columns) const {
    Dialect narrow = *this;
    if (!source->only_columns) return narrow;
    narrow.owned = source->only_columns(columns);
    narrow.source = narrow.owned.get();
    return narrow;
  }
};

struct TextChunk {
  std::string text;
  // Why no more could be read. The text may then stop within a record. The error waits until the
  // records before it have been used, since one of them may have an earlier one.
  std::exception_ptr failure;
  Message encoding_problem;  ///< Its message needs the line, which only a Splitter knows.
};

class Chunks {
 public:
  /// A chunk has about `bytes`, or one record if that is longer.
  Chunks(const Dialect& dialect, std::size_t bytes);

  /// False at the end.
  bool next(TextChunk& chunk);

  [[nodiscard]] const Text& text() const { return text_; }

 private:
  bool read_up_to(std::size_t bytes, TextChunk& chunk);

  Dialect dialect_;
  std::size_t bytes_;
  Text text_;
  std::string rest_;  ///< Read past the last chunk's end.
  std::exception_ptr failure_;
  bool has_ended_ = false;
};

}  // namespace emmsp::io
