// How the options are named in Python.
#pragma once

#include <string>
#include <string_view>

namespace emmsp::python {

/// How advice names an option to a Python caller: ("horizon", "24") gives h=24.
std::string as_argument(std::string_view flag, std::string_view value);

}  // namespace emmsp::python
