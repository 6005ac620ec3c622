#pragma once

#include "parquet/parquet.hpp"

namespace emmsp::python {

/// Calls emmsp/_parquet.py, from any thread that does not hold the interpreter's lock.
const parquet::Library& pyarrow_library();

}  // namespace emmsp::python
