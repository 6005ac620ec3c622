#include "parquet/built_in.hpp"

namespace emmsp::parquet {

const Library* built_in_library() { return nullptr; }

}  // namespace emmsp::parquet
