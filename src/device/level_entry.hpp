// The ways into a module that is built for every level. Only the source that
// cmake/levels/entries.sh writes includes this.
#pragma once

#include "device/level.hpp"

// A jump leaves the arguments, the result and the stack alone, so one form serves every function.
asm(R"(
.macro emmsp_entry name
  .pushsection .text
  .globl \name
  .type \name, @function
  .hidden \name\().sse2, \name\().avx2, \name\().avx512
\name:
  endbr64
  cmpl $1, emmsp_running_level(%rip)
  jb \name\().sse2
  je \name\().avx2
  jmp \name\().avx512
  .size \name, . - \name
  .popsection
.endm
)");

#define EMMSP_DEFAULT_ENTRY(name) asm("emmsp_entry " #name);
#define EMMSP_HIDDEN_ENTRY(name) EMMSP_DEFAULT_ENTRY(name) asm(".hidden " #name);

// 101 is the earliest priority that programs may use, so other static initializers can call in.
#define EMMSP_START_MODULE(module)                                                \
  extern "C" const emmsp::device::Initializer emmsp_##module##_sse2[];            \
  extern "C" const emmsp::device::Initializer emmsp_##module##_avx2[];            \
  extern "C" const emmsp::device::Initializer emmsp_##module##_avx512[];          \
  [[gnu::constructor(101)]] static void start_module() {                          \
    emmsp::device::start_level(                                                   \
        {emmsp_##module##_sse2, emmsp_##module##_avx2, emmsp_##module##_avx512}); \
  }
