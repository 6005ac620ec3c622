# The extension emmsp._core. The target emmsp_python puts the whole package in python/ of the build
# folder, and the install component `python` is what a wheel holds.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT nanobind_DIR)
  message(FATAL_ERROR "The Python package needs nanobind. Run: ${Python_EXECUTABLE} -m pip install nanobind")
endif()
find_package(nanobind CONFIG REQUIRED)

emmsp_add_module(python_calls
  SOURCES call.cpp column_sink.cpp keywords.cpp
  DEPENDS emmsp_commands emmsp_plan emmsp_io emmsp_device emmsp_forecast fmt::fmt)

# nanobind's sources are not written for a unity build.
set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(emmsp_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN emmsp module.cpp pyarrow_library.cpp)
target_link_libraries(emmsp_core PRIVATE emmsp_command_line emmsp_python_calls)
# Nothing that is linked in can then clash with another extension's copy, such as its Kokkos.
target_link_options(emmsp_core PRIVATE -Wl,--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/emmsp)
set_target_properties(emmsp_core PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)

file(GLOB python_files CONFIGURE_DEPENDS emmsp/*.py emmsp/*.pyi emmsp/py.typed)
add_custom_target(emmsp_python ALL
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${python_files} ${package} VERBATIM)
add_dependencies(emmsp_python emmsp_core)

if(SKBUILD)
  include(Wheel.cmake)
endif()
