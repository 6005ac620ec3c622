// A Kokkos Tools library that prints the label of every kernel and allocation.
#include <cstdint>
#include <cstdio>

namespace {

struct SpaceHandle {
  char name[64];
};

void print_label(const char* label) { std::fprintf(stderr, "label %s\n", label); }

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void kokkosp_begin_parallel_for(const char* label, std::uint32_t, std::uint64_t*) {
  print_label(label);
}
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t, std::uint64_t*) {
  print_label(label);
}
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t, std::uint64_t*) {
  print_label(label);
}
void kokkosp_allocate_data(SpaceHandle, const char* label, const void*, std::uint64_t) {
  print_label(label);
}
}
#pragma GCC visibility pop
