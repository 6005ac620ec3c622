#include "report/scratch_file.hpp"

#include <cerrno>
#include <system_error>

#include "core/temporary_file.hpp"
#include "emmsp/error.hpp"

namespace emmsp::report {

ScratchFile::ScratchFile() : file_(open_temporary(), std::fclose) {
  if (!file_) fail(std::generic_category().message(errno));
}

std::string ScratchFile::path() const {
  return "/proc/self/fd/" + std::to_string(fileno(file_.get()));
}

void ScratchFile::copy_to(Sink& sink) const {
  std::string piece(1 << 18, '\0');
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), file_.get()))
    sink.write(std::string_view(piece).substr(0, count));
  if (std::ferror(file_.get()) != 0) fail(std::generic_category().message(errno));
}

void ScratchFile::fail(const std::string& why) {
  throw Error(Error::Kind::system,
              "cannot prepare the output in the folder that TMPDIR names: " + why);
}

}  // namespace emmsp::report
