// A verb as Python runs it. None of this touches Python, so it runs without the GIL.
#pragma once

#include <atomic>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "commands/settings.hpp"
#include "io/frames/column_table.hpp"
#include "python/column_sink.hpp"

namespace emmsp::python {

/// Lets another thread follow a call, and end it at its next report of progress.
struct CallProgress {
  std::atomic<double> share = 0;
  std::atomic<bool> is_cancelled = false;
};

struct Call {
  std::string verb;
  std::string output;  ///< "rows", "predictions" or "page".
  /// By their flags' names. They go through the flags' own table, so they mean the same.
  std::map<std::string, commands::OptionWords> options;
  std::variant<std::string, const io::ColumnTable*> series;  ///< A path, or a frame.
  /// Those that stand for side files, under the names that the options give in place of paths.
  std::map<std::string, const io::ColumnTable*> frames;
  std::vector<Event> events;
};

struct CallResult {
  ColumnSink table;
  std::string page;
  std::vector<std::string> ids;    ///< By the series' numbers.
  std::vector<std::string> notes;  ///< One for each kind, unless the user asked for all.
  std::string failures;            ///< One message about all the series that failed, if any did.
};

CallResult run_call(const Call& call, CallProgress& progress);

}  // namespace emmsp::python
