#include "report/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "emmsp/error.hpp"
#include "report/console.hpp"

namespace emmsp::report {
namespace {

namespace fs = std::filesystem;

// A signal handler may neither lock nor allocate, so the names sit in a fixed table.
std::array<std::atomic<const char*>, 32> temporary_names;

void replace_temporary_name(const char* from, const char* to) {
  for (auto& slot : temporary_names) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

constexpr std::string_view temporary_prefix = ".emmsp-";

int create_file(const std::string& path) {
  return ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

bool names_own_descriptor(const fs::path& path) {
  std::error_code error;
  return fs::equivalent(path.parent_path(), "/proc/self/fd", error) && fs::is_symlink(path, error);
}

// Fails unless the caller passed the descriptor in, open for writing. One that closes on exec
// cannot have been passed in: it is another of this program's outputs, which took a free number.
int duplicate_inherited(int descriptor) {
  if (::fcntl(descriptor, F_GETFD) == 0 && (::fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
    return ::fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  }
  errno = EBADF;
  return -1;
}

// Unlike fs::canonical, this follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int i = 0; i < most_links && !names_own_descriptor(path); ++i) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

Output::Output(const std::string& path) : name_(path) {
  struct stat status {};
  if (path.empty() || path == "-") {
    name_ = "standard output";
    descriptor_ = duplicate_inherited(STDOUT_FILENO);
  } else if (target_ = follow_links(path); names_own_descriptor(target_)) {
    descriptor_ = duplicate_inherited(std::stoi(fs::path(target_).filename()));
  } else if (::stat(target_.c_str(), &status) != 0) {
    if (errno == ENOENT) open_temporary();
  } else if (!S_ISREG(status.st_mode)) {
    descriptor_ = ::open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (::access(target_.c_str(), W_OK) == 0) {
    open_temporary();
    if (descriptor_ >= 0) ::fchmod(descriptor_, status.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
}

Output::Output(const std::string& path, InPlace) : name_(path), descriptor_(create_file(path)) {
  if (descriptor_ < 0) fail();
}

void Output::open_temporary() {
  // Random, not the process id: ranks on different nodes may share the folder.
  std::random_device random;
  temporary_ = fs::path(target_).replace_filename(
      fmt::format("{}{:08x}{:08x}.tmp", temporary_prefix, random(), random()));
  replace_temporary_name(nullptr, temporary_.c_str());
  descriptor_ = create_file(temporary_);
  if (descriptor_ < 0) replace_temporary_name(temporary_.c_str(), nullptr);
}

Output::~Output() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());
  replace_temporary_name(temporary_.c_str(), nullptr);
}

void Output::write(std::string_view bytes) {
  // The disk works on a large file while the rest is computed, which shortens the last fsync.
  constexpr std::size_t bytes_per_push = std::size_t{8} << 20;
  if (!temporary_.empty() && (unpushed_ += bytes.size()) >= bytes_per_push) {
    ::sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
    unpushed_ = 0;
  }
  while (!bytes.empty()) {
    const auto written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {  // The parent left the pipe non-blocking.
      pollfd writable{descriptor_, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void Output::sync() {
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail();
}

void Output::close() {
  if (descriptor_ < 0) return;
  if (!temporary_.empty()) sync();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void Output::commit() {
  close();
  if (temporary_.empty()) return;
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  replace_temporary_name(temporary_.c_str(), nullptr);
  temporary_.clear();
}

bool Output::commit_if_new() {
  close();
  if (::link(temporary_.c_str(), target_.c_str()) == 0) return true;
  const bool is_taken = errno == EEXIST;
  // On NFS, link may fail although it took place.
  std::error_code error;
  if (fs::hard_link_count(temporary_, error) == 2) return true;
  if (is_taken || fs::exists(target_, error)) return false;
  commit();  // The file system has no links.
  return true;
}

bool Output::is_terminal() const { return ::isatty(descriptor_) != 0; }

int Output::line_width() const { return is_terminal() ? terminal_width(descriptor_) : 0; }

void Output::fail() const {
  const int code = errno;
  const char* remedy = code == ENOSPC || code == EDQUOT ? "Free some space, or write elsewhere."
                       : code == ENOENT                 ? "Create its folder, or write elsewhere."
                                                        : "Write elsewhere.";
  throw Error(Error::Kind::system,
              fmt::format("cannot write {}: {}. {}", name_, std::strerror(code), remedy));
}

bool is_temporary_name(const std::string& file_name) {
  return file_name.starts_with(temporary_prefix) && file_name.ends_with(".tmp");
}

void remove_temporary_files() noexcept {
  for (auto& slot : temporary_names) {
    if (const char* name = slot.load()) ::unlink(name);
  }
}

}  // namespace emmsp::report
