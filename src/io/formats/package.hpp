// A workbook's container: a ZIP archive of XML parts, which are streamed and never held whole.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "io/text/source.hpp"

namespace emmsp::io {

/// An element's attributes, valid only during the call that gets them.
class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}

  /// By its name without any prefix. Empty if there is none.
  std::string_view operator[](std::string_view name) const;

 private:
  const char** pairs_;
};

/// Hears of a part's elements, by their names without any prefix.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;
  virtual void open(std::string_view name, XmlAttributes attributes) = 0;
  virtual void close(std::string_view /*name*/) {}

  std::string* text = nullptr;  ///< While this is set, character data is appended to it.
  bool is_done = false;         ///< Once this is set, the rest of the part may go unread.
};

class Package {
 public:
  explicit Package(ByteSource& source);
  ~Package();

  [[nodiscard]] const std::string& file() const { return source_.name(); }
  [[nodiscard]] bool has(const std::string& part) const;

  /// Throws Error if the part is missing or damaged, or unpacks past the limits. `progress` hears
  /// the share that has been read.
  void parse(const std::string& part, XmlHandler& handler,
             const std::function<void(double)>& progress = {});

  /// Refuses the file if it has grown to this many bytes, as XML or as cells.
  void check_growth(std::uint64_t bytes) const;

  [[noreturn]] void refuse_damaged() const;

 private:
  struct Zip;

  ByteSource& source_;
  std::unique_ptr<Zip> zip_;
};

}  // namespace emmsp::io
