// However the program ends, it says why and leaves no temporary file.
#pragma once

#include <string>

namespace emmsp::app {

/// Occupies the descriptor of each standard stream that the caller closed, as with `2>&-`. The next
/// file to be opened would otherwise get that number, and with it the notes or the results.
void reserve_standard_streams();

/// Handles signals, and failures that no `catch` can reach. `name` begins each error message.
void prepare_clean_exits(const std::string& name);

/// Prints the exception being handled, and returns its exit status.
int report_current_exception() noexcept;

}  // namespace emmsp::app
