#include "parquet/parquet.hpp"

#include "emmsp/error.hpp"
#include "parquet/built_in.hpp"

namespace emmsp::parquet {
namespace {

const Library* chosen_library = nullptr;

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
