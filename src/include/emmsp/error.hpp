#pragma once

#include <stdexcept>
#include <string>

/// Marks what the shared library exports.
#define EMMSP_API __attribute__((visibility("default")))

namespace emmsp {

/// The one exception type that emmsp throws. Its message names the cause and the remedy.
class EMMSP_API Error : public std::runtime_error {
 public:
  enum class Kind {
    data,    ///< The input is bad, or past a limit.
    usage,   ///< An option is bad.
    system,  ///< The machine failed: memory, disk or device.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] Kind kind() const noexcept { return kind_; }

 private:
  Kind kind_;
};

}  // namespace emmsp
