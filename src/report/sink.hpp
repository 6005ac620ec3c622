#pragma once

#include <string>
#include <string_view>

namespace emmsp::report {

/// Somewhere to put bytes.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  virtual void write(std::string_view bytes) = 0;

  /// How many columns a line may take, or 0 for any number.
  [[nodiscard]] virtual int line_width() const { return 0; }
};

class StringSink final : public Sink {
 public:
  void write(std::string_view bytes) override { text += bytes; }

  std::string text;
};

}  // namespace emmsp::report
