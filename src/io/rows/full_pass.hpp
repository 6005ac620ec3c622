// The pass over all of a file's rows, on several threads.
//
// What a row means can depend on the rows before it: it may be a footer, or follow a fault. So one
// parser takes the rows in order, and it alone makes notes and errors. Threads work ahead of it.
// Each makes a digest of a chunk, with the plain rows already parsed, and the parser copies those
// in bulk. It reads any other row again from the text, and so the outcome never depends on the
// cuts.
#pragma once

#include <cstddef>
#include <optional>

#include "core/large_pages.hpp"
#include "core/pipeline.hpp"
#include "emmsp/error.hpp"
#include "grid/columns.hpp"
#include "io/detect/table.hpp"
#include "io/text/splitter.hpp"

namespace emmsp::io {

/// Whether the next chunk had better be skimmed, after one with these numbers of rows. A wanted row
/// that was skimmed is parsed by one thread, and more slowly.
inline bool skimming_pays(std::size_t wanted, std::size_t all, const Threads& threads) {
  return 3 * wanted * threads.count < all;
}

/// A Parser fills `columns`, and has
///
///     Digest make_digest();                  // Whose add(cells, place) runs on any thread.
///     void take(Digest&, Splitter&, Place end);  // Also readies it for another chunk.
///     void finish(const Text&);
template <class Parser>
void run_full_pass(const Table& table, const ReadResources& resources, Parser& parser,
                   grid::Columns& columns) {
  struct Task {
    decltype(parser.make_digest()) digest;
    TextChunk chunk{};
    std::optional<Splitter> splitter{};  ///< It owns some of the digest's cells.
    std::optional<double> share_read{};
    ComingPages pages{};
  };
  Chunks chunks(table.dialect, resources.threads.task_bytes);
  const auto blank = parser.make_digest();
  std::size_t line = 1;
  PagePrefaulter prefaulter;
  const auto take = [&](Task& task) {
    const bool has_more = chunks.next(task.chunk);
    task.share_read = chunks.text().share_read();
    return has_more;
  };
  const auto work = [&](Task& task) {
    task.pages.fault_in();
    Splitter& splitter = task.splitter.emplace(table.dialect, task.chunk, 0);
    try {
      for (auto place = splitter.place(); splitter.next(); place = splitter.place())
        task.digest.add(splitter.cells(), place);
    } catch (const Error&) {
      // The parser comes to this record last, and refuses it with the line's number in the file.
      return;
    }
  };
  const auto finish = [&](Task& task) {
    Splitter splitter(table.dialect, task.chunk, line);
    const Splitter::Place end = task.splitter->place();
    parser.take(task.digest, splitter, end);
    splitter.go_to(end);
    splitter.next();
    line = splitter.next_line();
    columns.for_each_column([&](auto& column) { prefaulter.look_ahead(column, task.pages); });
    if (resources.progress && task.share_read) resources.progress(*task.share_read);
  };
  Pipeline<Task>::run(resources.threads, {[&] { return Task{blank}; }, take, work, finish});
  parser.finish(chunks.text());
}

}  // namespace emmsp::io
