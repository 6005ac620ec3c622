// The user's own table of holidays and events.
#pragma once

#include <string>
#include <vector>

#include "core/message.hpp"
#include "emmsp/input.hpp"
#include "io/base/options.hpp"

namespace emmsp::io {

struct EventList {
  std::vector<Event> events;
  std::vector<Message> notes;  ///< Each names the file.
};

/// Reads a table of `date[,name]`, of first and last days, or a grid of events by years or days. Of
/// the input flags it heeds only
/// --date-order, --encoding and --sheet. Throws Error with the line of a row that has no valid day.
EventList read_events(const std::string& path, const ReadOptions& options);

}  // namespace emmsp::io
