// Turns values into bytes and back, for messages between the ranks of one build. Never stored.
// A struct can be sent once NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE has listed its members.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace emmsp::batch {

/// MessagePack and not JSON text, since a path need not be UTF-8.
template <class Value>
std::string pack(const Value& value) {
  std::string bytes;
  nlohmann::json::to_msgpack(value, bytes);
  return bytes;
}

template <class Value>
Value unpack(const std::string& bytes) {
  return nlohmann::json::from_msgpack(bytes).get<Value>();
}

}  // namespace emmsp::batch
