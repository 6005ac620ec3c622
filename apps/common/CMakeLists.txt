add_library(emmsp_app STATIC exits.cpp manual.cpp program.cpp usage.cpp)
target_include_directories(emmsp_app PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_compile_definitions(emmsp_app PRIVATE EMMSP_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise. Not -O0, though: the linker would hand its unoptimised copies of
# std::string's functions to every module.
target_compile_options(emmsp_app PUBLIC $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_link_libraries(emmsp_app PUBLIC emmsp_flags CLI11::CLI11 emmsp_report emmsp_device)
