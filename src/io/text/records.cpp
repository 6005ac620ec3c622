#include "io/text/records.hpp"

namespace emmsp::io {

/// Small, since most passes stop after a sample.
constexpr std::size_t sampled_chunk_bytes = 1 << 15;

Records::Records(const Dialect& dialect, std::size_t first_line)
    : dialect_(dialect),
      first_line_(first_line),
      chunks_(dialect, sampled_chunk_bytes),
      splitter_(std::in_place, dialect_, chunk_, 1) {}

bool Records::next() {
  do {
    while (!splitter_->next()) {
      if (!chunks_.next(chunk_)) return false;
      const std::size_t line = splitter_->next_line();
      splitter_.emplace(dialect_, chunk_, line);
    }
  } while (line() < first_line_);
  return true;
}

}  // namespace emmsp::io
