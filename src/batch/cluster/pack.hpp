// Turns values into bytes and back, for messages between the ranks of one build. Never stored.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace emmsp::batch {

/// Walks numbers, plain structs, strings, vectors, and structs that list their members:
///
///     template <class Packer>
///     void fields(Packer& packer) { packer(name, sizes); }
template <class Copy>
class Packer {
 public:
  explicit Packer(Copy copy) : copy_(copy) {}

  template <class... Values>
  void operator()(Values&... values) {
    (walk(values), ...);
  }

 private:
  template <class Value>
  void walk(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      copy_(&value, sizeof value);
    } else if constexpr (requires { value.fields(*this); }) {
      value.fields(*this);
    } else {
      std::size_t size = value.size();
      walk(size);
      value.resize(size);
      for (auto& element : value) walk(element);
    }
  }

  Copy copy_;
};

template <class Value>
std::string pack(Value value) {
  std::string bytes;
  Packer packer(
      [&](void* from, std::size_t size) { bytes.append(static_cast<char*>(from), size); });
  packer(value);
  return bytes;
}

template <class Value>
Value unpack(std::string_view bytes) {
  Packer packer([&](void* to, std::size_t size) {
    std::memcpy(to, bytes.data(), size);
    bytes.remove_prefix(size);
  });
  Value value{};
  packer(value);
  return value;
}

}  // namespace emmsp::batch
