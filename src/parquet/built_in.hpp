#pragma once

#include "parquet/parquet.hpp"

namespace emmsp::parquet {

/// Null in a build without Arrow. CMake compiles with_arrow.cpp or without_arrow.cpp.
const Library* built_in_library();

}  // namespace emmsp::parquet
