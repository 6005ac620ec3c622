#include "python/pyarrow_library.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>

namespace emmsp::python {
namespace {

namespace nb = nanobind;

/// Gives `call` the module, and turns Python's exception into one without a traceback.
template <class Call>
auto with_module(const Call& call) {
  const nb::gil_scoped_acquire lock;
  try {
    return call(nb::module_::import_("emmsp._parquet"));
  } catch (const nb::python_error& error) {
    throw std::runtime_error(nb::str(error.value()).c_str());
  }
}

std::uintptr_t address_of(const void* object) { return reinterpret_cast<std::uintptr_t>(object); }

class PyarrowWriter final : public parquet::Writer {
 public:
  PyarrowWriter(const std::string& path, ArrowSchema& schema) {
    with_module(
        [&](nb::handle module) { writer_ = module.attr("Writer")(path, address_of(&schema)); });
  }

  ~PyarrowWriter() override {
    const nb::gil_scoped_acquire lock;
    writer_.reset();
  }

  void write(ArrowArray& batch) override {
    with_module([&](nb::handle) { writer_.attr("write")(address_of(&batch)); });
  }

  void close() override {
    with_module([&](nb::handle) { writer_.attr("close")(); });
  }

 private:
  nb::object writer_;
};

class PyarrowLibrary final : public parquet::Library {
 public:
  [[nodiscard]] std::string remedy() const override {
    return with_module(
        [](nb::handle module) { return nb::cast<std::string>(module.attr("remedy")()); });
  }

  std::int64_t read(const std::string& path, const std::vector<std::string>& columns,
                    int batch_rows, ArrowArrayStream& stream) const override {
    return with_module([&](nb::handle module) {
      return nb::cast<std::int64_t>(module.attr("read")(nb::bytes(path.data(), path.size()),
                                                        columns, batch_rows, address_of(&stream)));
    });
  }

  std::unique_ptr<parquet::Writer> open_writer(const std::string& path,
                                               ArrowSchema& schema) const override {
    return std::make_unique<PyarrowWriter>(path, schema);
  }
};

}  // namespace

const parquet::Library& pyarrow_library() {
  static const PyarrowLibrary library;
  return library;
}

}  // namespace emmsp::python
