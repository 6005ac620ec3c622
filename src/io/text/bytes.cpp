#include "io/text/bytes.hpp"

#include <zlib.h>

#include <array>
#include <new>

#include "io/base/limits.hpp"
#include "io/base/message.hpp"

namespace emmsp::io {
namespace {

/// Tapes and archivers pad with zeros, and shells and mail programs add line ends.
bool is_padding(Bytef byte) { return byte == 0 || byte == '\n' || byte == '\r'; }

}  // namespace

struct Bytes::Gzip {
  Gzip() {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream); }

  z_stream stream{};
  std::array<char, 1 << 16> packed{};
  bool between_members = false;
};

Bytes::Bytes(ByteSource& source) : source_(source) {
  std::array<char, 2> magic{};
  source.read(0, magic);
  if (magic == std::array{'\x1f', '\x8b'}) gzip_ = std::make_unique<Gzip>();
}

Bytes::~Bytes() = default;

std::size_t Bytes::read(std::span<char> out) {
  if (gzip_) return unpack(out);
  const std::size_t count = source_.read(offset_, out);
  offset_ += count;
  return count;
}

std::size_t Bytes::unpack(std::span<char> out) {
  z_stream& stream = gzip_->stream;
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  while (stream.avail_out > 0) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(gzip_->packed.data());
      stream.avail_in = source_.read(offset_, gzip_->packed);
      offset_ += stream.avail_in;
    }
    // A file may hold several gzip members, as `cat a.gz b.gz` makes, with padding after any.
    if (gzip_->between_members) {
      if (stream.avail_in == 0) break;
      for (; stream.avail_in > 0 && is_padding(*stream.next_in); --stream.avail_in)
        ++stream.next_in;
      if (stream.avail_in == 0) continue;
    }
    const int status = inflate(&stream, Z_NO_FLUSH);
    gzip_->between_members = status == Z_STREAM_END;
    if (status == Z_STREAM_END) {
      inflateReset(&stream);
    } else if (status != Z_OK) {
      refuse(source_.name(), 0, "the gzip data is damaged or cut short; copy the file again");
    }
  }
  const std::size_t count = out.size() - stream.avail_out;
  unpacked_ += count;
  check_unpacked(source_.name(), offset_ - stream.avail_in, unpacked_,
                 "unpack it with gunzip first");
  return count;
}

void check_unpacked(const std::string& file, std::uint64_t packed, std::uint64_t unpacked,
                    const char* remedy) {
  if (unpacked > limits::unpacked_free_bytes && unpacked > limits::unpacked_ratio * packed) {
    refuse(file, 0,
           Message("it unpacks to more than the limit of {} times its size; if it is a real "
                   "table, {}",
                   limits::unpacked_ratio, remedy));
  }
  if (unpacked > limits::file_bytes) {
    refuse(
        file, 0,
        Message("it unpacks to more than the limit of {} GiB; split it", limits::file_bytes >> 30));
  }
}

}  // namespace emmsp::io
