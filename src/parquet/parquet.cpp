#include "parquet/parquet.hpp"

#include <dlfcn.h>

#include "emmsp/error.hpp"

namespace emmsp::parquet {
namespace {

const Library* chosen_library = nullptr;

/// Null in a build without Arrow. Its libraries take longer to load than a short forecast takes, so
/// with_arrow.cpp is a module that is loaded on first use.
const Library* built_in_library() {
#if defined(EMMSP_ARROW_MODULE)
  void* const module = dlopen(EMMSP_ARROW_MODULE, RTLD_LAZY);
  void* const entry = module != nullptr ? dlsym(module, "emmsp_arrow_library") : nullptr;
  if (entry != nullptr) return reinterpret_cast<const Library* (*)()>(entry)();
  throw Error(Error::Kind::system,
              std::string("Parquet needs Arrow's library, which cannot be loaded: ") + dlerror());
#else
  return nullptr;
#endif
}

}  // namespace

const Library& library_for(const std::string& file) {
  const Library* const library = chosen_library != nullptr ? chosen_library : built_in_library();
  const std::string remedy =
      library != nullptr ? library->remedy()
                         : "Arrow's library, which this build lacks; install conda-forge's "
                           "libparquet and build again as docs/building.md says, or use emmsp's "
                           "Python package with pyarrow, or use CSV";
  if (library != nullptr && remedy.empty()) return *library;
  throw Error(Error::Kind::data, file + ": Parquet needs " + remedy);
}

void use_library(const Library& library) { chosen_library = &library; }

}  // namespace emmsp::parquet
