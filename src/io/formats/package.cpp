#include "io/formats/package.hpp"

#include <expat.h>
#include <unzip.h>

#include <algorithm>
#include <array>
#include <exception>
#include <map>
#include <new>

#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/text/bytes.hpp"

namespace emmsp::io {
namespace {

std::string_view without_prefix(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, end};
}

/// One run of expat. An exception must not pass through C, so it waits here until expat returns.
struct XmlRun {
  XmlHandler& handler;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate(nullptr),
                                                                 XML_ParserFree};
  std::exception_ptr failure{};

  template <class Call>
  static void guarded(void* self, const Call& call) {
    XmlRun& run = *static_cast<XmlRun*>(self);
    try {
      if (!run.failure) call(run.handler);
    } catch (...) {
      run.failure = std::current_exception();
      XML_StopParser(run.parser.get(), XML_FALSE);
    }
  }

  void set_handlers() {
    if (!parser) throw std::bad_alloc();
    XML_SetUserData(parser.get(), this);
    XML_SetElementHandler(
        parser.get(),
        [](void* self, const char* name, const char** pairs) {
          guarded(self,
                  [&](XmlHandler& to) { to.open(without_prefix(name), XmlAttributes(pairs)); });
        },
        [](void* self, const char* name) {
          guarded(self, [&](XmlHandler& to) { to.close(without_prefix(name)); });
        });
    XML_SetCharacterDataHandler(parser.get(), [](void* self, const char* text, int size) {
      guarded(self, [&](XmlHandler& to) {
        if (to.text != nullptr) to.text->append(text, size);
      });
    });
    // No workbook declares a document type, whose entities could make a small part huge.
    XML_SetStartDoctypeDeclHandler(
        parser.get(), [](void* self, const char*, const char*, const char*, int) {
          XML_StopParser(static_cast<XmlRun*>(self)->parser.get(), XML_FALSE);
        });
  }
};

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == name) return pair[1];
  }
  return {};
}

/// minizip reads through the source, which also serves a pipe and notices a file that changes.
struct Package::Zip {
  struct Part {
    unz64_file_pos position;
    std::uint64_t size;
  };

  ByteSource& source;
  std::uint64_t offset = 0;
  std::exception_ptr failure{};
  std::unique_ptr<void, int (*)(unzFile)> archive{nullptr, unzClose};
  std::map<std::string, Part> parts{};  ///< By their names in lower case.
  std::string buffer{};                 ///< minizip reads the archive's list a byte at a time.
  std::uint64_t buffer_offset = 0;

  uLong read(char* out, uLong size) try {
    constexpr uLong buffer_bytes = 1 << 14;
    if (offset < buffer_offset || offset - buffer_offset + size > buffer.size()) {
      buffer.resize(std::max(size, buffer_bytes));
      buffer.resize(source.read(buffer_offset = offset, buffer));
    }
    const uLong count = buffer.copy(out, size, offset - buffer_offset);
    offset += count;
    return count;
  } catch (...) {
    failure = std::current_exception();
    return 0;
  }

  void open() {
    zlib_filefunc64_def calls{};
    calls.opaque = this;
    calls.zopen64_file = [](void* self, const void*, int) { return self; };
    calls.zread_file = [](void* self, void*, void* out, uLong size) {
      return static_cast<Zip*>(self)->read(static_cast<char*>(out), size);
    };
    calls.ztell64_file = [](void* self, void*) -> ZPOS64_T {
      return static_cast<Zip*>(self)->offset;
    };
    calls.zseek64_file = [](void* self, void*, ZPOS64_T by, int from) {
      Zip& zip = *static_cast<Zip*>(self);
      const std::uint64_t place = by + (from == ZLIB_FILEFUNC_SEEK_CUR   ? zip.offset
                                        : from == ZLIB_FILEFUNC_SEEK_END ? zip.source.size()
                                                                         : 0);
      // minizip reads on after a seek that failed, so the offset must stay within the file.
      if (place > zip.source.size()) return -1L;
      zip.offset = place;
      return 0L;
    };
    calls.zclose_file = calls.zerror_file = [](void*, void*) { return 0; };
    archive.reset(unzOpen2_64("", &calls));
  }
};

Package::Package(ByteSource& source) : source_(source), zip_(new Zip{source}) {
  source.read_to_end();  // An archive's list of parts comes last.
  zip_->open();
  unzFile archive = zip_->archive.get();
  if (archive == nullptr) refuse_damaged();
  for (int status = unzGoToFirstFile(archive); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(archive)) {
    std::array<char, 1024> name{};
    unz_file_info64 info{};
    unz64_file_pos position{};
    if (status != UNZ_OK ||
        unzGetCurrentFileInfo64(archive, &info, name.data(), name.size() - 1, nullptr, 0, nullptr,
                                0) != UNZ_OK ||
        unzGetFilePos64(archive, &position) != UNZ_OK)
      refuse_damaged();
    zip_->parts[lowercase(name.data())] = {position, info.uncompressed_size};
  }
}

Package::~Package() = default;

bool Package::has(const std::string& part) const { return zip_->parts.contains(lowercase(part)); }

void Package::parse(const std::string& part, XmlHandler& handler,
                    const std::function<void(double)>& progress) {
  constexpr int piece_bytes = 1 << 18;
  if (!has(part)) refuse_damaged();
  const auto [position, size] = zip_->parts[lowercase(part)];
  check_growth(size);
  unzFile archive = zip_->archive.get();
  if (unzGoToFilePos64(archive, &position) != UNZ_OK || unzOpenCurrentFile(archive) != UNZ_OK)
    refuse_damaged();
  XmlRun run{handler};
  run.set_handlers();
  std::uint64_t unpacked = 0;
  for (int count = 1; count > 0 && !handler.is_done;) {
    void* const piece = XML_GetBuffer(run.parser.get(), piece_bytes);
    if (piece == nullptr) throw std::bad_alloc();
    count = unzReadCurrentFile(archive, piece, piece_bytes);
    if (count < 0 || (unpacked += count) > size) refuse_damaged();
    // Closing the part is what checks its CRC.
    if (count == 0 && (unpacked < size || unzCloseCurrentFile(archive) != UNZ_OK)) refuse_damaged();
    const XML_Status result = XML_ParseBuffer(run.parser.get(), count, count == 0 ? 1 : 0);
    if (run.failure) std::rethrow_exception(run.failure);
    if (result != XML_STATUS_OK) refuse_damaged();
    if (progress && count > 0) progress(static_cast<double>(unpacked) / static_cast<double>(size));
  }
}

void Package::check_growth(std::uint64_t bytes) const {
  check_unpacked(file(), source_.size(), bytes, "save the sheet as CSV");
}

void Package::refuse_damaged() const {
  if (zip_->failure) std::rethrow_exception(zip_->failure);
  refuse(file(), 0,
         "the workbook or ZIP archive is damaged or cut short; copy it again, or open it in a "
         "spreadsheet and save it as .xlsx");
}

}  // namespace emmsp::io
