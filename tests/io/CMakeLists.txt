find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)

emmsp_add_tests(io
  SOURCES advice_test.cpp fuzz_test.cpp fuzzer.cpp limits_test.cpp round_trip_test.cpp threads_test.cpp
          text/numbers_test.cpp text/text_test.cpp side/events_test.cpp formats/workbook_test.cpp
          pivots/headers_test.cpp pivots/pivots_test.cpp side/pivots_test.cpp
          detect/choice_test.cpp detect/exports_test.cpp detect/factors_test.cpp detect/table_test.cpp
          rows/layouts_test.cpp rows/many_test.cpp rows/steps_test.cpp rows/times_test.cpp
  DEPENDS emmsp_io fmt::fmt Iconv::Iconv ZLIB::ZLIB)

option(EMMSP_BUILD_FUZZER "Build fuzz_reader with libFuzzer, ASan and UBSan (needs Clang)" OFF)
if(EMMSP_BUILD_FUZZER)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "EMMSP_BUILD_FUZZER needs Clang: add -DCMAKE_CXX_COMPILER=clang++")
  endif()
  # The reader is compiled again with the sanitizers, which the other programs must not get.
  add_executable(fuzz_reader fuzzer.cpp)
  target_include_directories(fuzz_reader PRIVATE ..)
  foreach(module calendar grid parquet io)
    get_target_property(sources emmsp_${module} SOURCES)
    list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/${module}/)
    target_sources(fuzz_reader PRIVATE ${sources})
  endforeach()
  find_package(date REQUIRED)
  find_package(EXPAT REQUIRED)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz_reader PRIVATE ${sanitizers} -O2 -gline-tables-only
                         -fno-sanitize-coverage=trace-cmp)
  target_compile_definitions(fuzz_reader PRIVATE _GLIBCXX_ASSERTIONS)
  target_link_options(fuzz_reader PRIVATE ${sanitizers})
  target_link_libraries(fuzz_reader PRIVATE emmsp_flags date::date-tz EXPAT::EXPAT fmt::fmt Iconv::Iconv
                        PkgConfig::minizip PkgConfig::uchardet ZLIB::ZLIB)
endif()
