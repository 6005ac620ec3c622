#include "io/text/source.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>
#include <vector>

#include "core/temporary_file.hpp"
#include "io/base/limits.hpp"

namespace emmsp::io {
namespace {

constexpr std::size_t pipe_bytes_in_memory = std::size_t{8} << 20;

std::string last_error() { return std::generic_category().message(errno); }

bool same_time(timespec a, timespec b) { return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec; }

bool may_have_been_written(const struct stat& before, const struct stat& now) {
  if (now.st_size != before.st_size || !same_time(now.st_mtim, before.st_mtim)) return true;
  // A writer can put the old modification time back, but not the status change time. That one also
  // moves when the file is deleted, replaced under its name or given other permissions, none of
  // which touches the bytes that are open here.
  return !same_time(now.st_ctim, before.st_ctim) && now.st_nlink == before.st_nlink &&
         now.st_mode == before.st_mode;
}

}  // namespace

void ByteSource::Closer::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

ByteSource::ByteSource(const std::string& path) : origin(path == "-" ? "standard input" : path) {
  File file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0)
    refuse(origin, 0, Message("cannot open it: {}", last_error()));
  if (S_ISDIR(status.st_mode))
    refuse(origin, 0, "this is a folder; name a file, or use emmsp batch");
  // The files under /proc claim a size of 0, so they are read like pipes.
  if (S_ISREG(status.st_mode) && status.st_size > 0) when_opened_ = status;
  // A script may have read the start of standard input already. The rest is then read like a pipe.
  if (when_opened_ && std::ftell(file.get()) == 0) {
    store_ = std::move(file);
    stored_ = status.st_size;
    check_size();
  } else {
    pipe_ = std::move(file);
    has_known_size_ = false;
  }
}

ByteSource::ByteSource(Origin file, std::string bytes)
    : origin(std::move(file)), head_(std::move(bytes)) {}

ByteSource::ByteSource(Origin file, std::function<bool(std::string&)> make)
    : origin(std::move(file)), has_known_size_(false), make_(std::move(make)) {}

void ByteSource::read_to_end() {
  while (pipe_) keep_from_pipe(kept() + pipe_bytes_in_memory / 8);
}

std::size_t ByteSource::read(std::uint64_t offset, std::span<char> out) {
  const std::lock_guard lock(mutex_);
  keep_from_pipe(offset + out.size());
  std::size_t count = offset < head_.size() ? head_.copy(out.data(), out.size(), offset) : 0;
  while (count < out.size() && offset + count < kept()) {
    const std::size_t wanted = std::min<std::uint64_t>(out.size() - count, kept() - offset - count);
    const ssize_t got = pread(fileno(store_.get()), &out[count], wanted,
                              static_cast<off_t>(offset + count - head_.size()));
    if (got < 0 && errno != EINTR) fail("cannot read it");
    if (!is_copy_) check_unchanged(store_.get());
    if (got == 0) refuse(origin, 0, "it was cut short while being read; try again");
    if (got > 0) count += got;
  }
  return count;
}

void ByteSource::keep_from_pipe(std::uint64_t wanted) {
  for (std::string made; make_ && kept() < wanted; made.clear()) {
    if (!make_(made)) make_ = nullptr;
    append(made);
  }
  if (!pipe_ || wanted <= kept()) return;
  std::vector<char> bytes(wanted - kept());
  const std::size_t count = std::fread(bytes.data(), 1, bytes.size(), pipe_.get());
  if (std::ferror(pipe_.get()) != 0) fail("cannot read it");
  check_unchanged(pipe_.get());
  if (count < bytes.size()) pipe_.reset();
  append({bytes.data(), count});
}

void ByteSource::append(std::string_view bytes) {
  if (head_.size() < pipe_bytes_in_memory) {
    head_ += bytes;
  } else {
    spill(bytes);
  }
  check_size();
}

void ByteSource::spill(std::span<const char> bytes) {
  if (!store_) store_.reset(open_temporary());
  is_copy_ = true;
  if (!store_ || std::fwrite(bytes.data(), 1, bytes.size(), store_.get()) < bytes.size() ||
      std::fflush(store_.get()) != 0) {
    fail("cannot keep a copy of it in the folder that TMPDIR names");
  }
  stored_ += bytes.size();
}

void ByteSource::check_size() const {
  if (kept() <= limits::file_bytes) return;
  refuse(origin, 0,
         Message("it is larger than the limit of {} GiB; split it", limits::file_bytes >> 30));
}

void ByteSource::check_unchanged(std::FILE* file) const {
  if (!when_opened_) return;
  struct stat now {};
  if (fstat(fileno(file), &now) != 0) fail("cannot read it");
  if (!may_have_been_written(*when_opened_, now)) return;
  refuse(origin, 0,
         "it changed while it was being read; try again when it is whole, or read a copy");
}

void ByteSource::fail(const char* action) const {
  throw MessageError(Error::Kind::system,
                     locate(origin, 0, Message("{}: {}", action, last_error())));
}

}  // namespace emmsp::io
