// A batch opens each input several times: to hash it, to list its series and to read them. The
// reader notices a change only while it has the file open, so this covers the moments in between.
#pragma once

#include <functional>
#include <string>

namespace emmsp::batch {

[[noreturn]] void refuse_changed_input(const std::string& path);

/// Calls `read`, and throws Error if the file was written or replaced meanwhile, even with the same
/// bytes. That error replaces any from `read`, which may have seen half of the file.
void read_unchanged(const std::string& path, const std::function<void()>& read);

}  // namespace emmsp::batch
