#include "batch/plan/unchanged.hpp"

#include <sys/stat.h>

#include <tuple>

#include "emmsp/error.hpp"

namespace emmsp::batch {
namespace {

/// Every write moves the status change time, and unlike the modification time it cannot be put
/// back. A missing file gives zeros.
auto version_of(const std::string& path) {
  struct stat status {};
  ::stat(path.c_str(), &status);
  return std::tuple(status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace

void refuse_changed_input(const std::string& path) {
  throw Error(Error::Kind::data, path +
                                     " changed while the batch ran. Put it back and add "
                                     "--resume, or start again with another --out.");
}

void read_unchanged(const std::string& path, const std::function<void()>& read) {
  const auto before = version_of(path);
  try {
    read();
  } catch (const Error&) {
    if (version_of(path) == before) throw;
  }
  if (version_of(path) != before) refuse_changed_input(path);
}

}  // namespace emmsp::batch
