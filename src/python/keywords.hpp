// How the options are named in Python.
#pragma once

#include <string>
#include <string_view>

#include "core/message.hpp"

namespace emmsp::python {

/// How advice names an option to a Python caller: ("horizon", "24") gives h=24.
std::string as_argument(std::string_view flag, std::string_view value);

inline Wording python_wording() {
  return {as_argument, "read it into a frame with pandas or polars"};
}

}  // namespace emmsp::python
