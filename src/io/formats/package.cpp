#include "io/formats/package.hpp"

#include <expat.h>
#include <zip.h>

#include <exception>
#include <new>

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

/// libzip reads through the source, which also serves a pipe and notices a file that changes.
struct Package::Zip {
  ByteSource& source;
  zip_uint64_t offset = 0;
  zip_error_t error{};
  std::exception_ptr failure{};
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive{nullptr, zip_discard};

  zip_int64_t serve(void* data, zip_uint64_t size, zip_source_cmd_t command) try {
    if (command == ZIP_SOURCE_READ) {
      const std::size_t count = source.read(offset, {static_cast<char*>(data), size});
      offset += count;
      return static_cast<zip_int64_t>(count);
    }
    if (command == ZIP_SOURCE_SEEK) {
      const zip_int64_t to =
          zip_source_seek_compute_offset(offset, source.size(), data, size, &error);
      if (to < 0) return -1;
      offset = to;
    }
    if (command == ZIP_SOURCE_STAT) {
      auto* const status = static_cast<zip_stat_t*>(data);
      status->size = source.size();
      status->valid |= ZIP_STAT_SIZE;
      return sizeof *status;
    }
    if (command == ZIP_SOURCE_TELL) return static_cast<zip_int64_t>(offset);
    if (command == ZIP_SOURCE_ERROR) return zip_error_to_data(&error, data, size);
    return command == ZIP_SOURCE_SUPPORTS ? ZIP_SOURCE_SUPPORTS_SEEKABLE : 0;
  } catch (...) {
    failure = std::current_exception();
    return -1;
  }
};

Package::Package(ByteSource& source) : source_(source), zip_(new Zip{source}) {
  source.read_to_end();  // An archive's list of parts comes last.
  zip_source_t* const bytes = zip_source_function_create(
      [](void* zip, void* data, zip_uint64_t size, zip_source_cmd_t command) {
        return static_cast<Zip*>(zip)->serve(data, size, command);
      },
      zip_.get(), nullptr);
  if (bytes == nullptr) throw std::bad_alloc();
  zip_->archive.reset(zip_open_from_source(bytes, ZIP_RDONLY, nullptr));
  if (zip_->archive) return;
  zip_source_free(bytes);
  refuse_damaged();
}

Package::~Package() = default;

bool Package::has(const std::string& part) const {
  return zip_name_locate(zip_->archive.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void Package::parse(const std::string& part, XmlHandler& handler,
                    const std::function<void(double)>& progress) {
  constexpr int piece_bytes = 1 << 18;
  zip_stat_t status{};
  if (zip_stat(zip_->archive.get(), part.c_str(), ZIP_FL_NOCASE, &status) != 0) refuse_damaged();
  check_growth(status.size);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(zip_->archive.get(), status.index, 0), zip_fclose);
  if (!file) refuse_damaged();
  XmlRun run{handler};
  run.set_handlers();
  std::uint64_t unpacked = 0;
  for (zip_int64_t count = 1; count > 0 && !handler.is_done;) {
    void* const piece = XML_GetBuffer(run.parser.get(), piece_bytes);
    if (piece == nullptr) throw std::bad_alloc();
    count = zip_fread(file.get(), piece, piece_bytes);
    if (count < 0 || (unpacked += count) > status.size) refuse_damaged();
    const XML_Status result =
        XML_ParseBuffer(run.parser.get(), static_cast<int>(count), count == 0 ? 1 : 0);
    if (run.failure) std::rethrow_exception(run.failure);
    if (result != XML_STATUS_OK) refuse_damaged();
    if (progress && count > 0)
      progress(static_cast<double>(unpacked) / static_cast<double>(status.size));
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
