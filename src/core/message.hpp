// A note or an error as a value. It becomes words only where a user will read it, so that code can
// group messages and name options in the user's own terms without taking text apart.
#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "emmsp/error.hpp"

namespace emmsp {

/// "--period 24", or just the flag if `value` is empty.
inline std::string as_flag(std::string_view option, std::string_view value) {
  // The values of --na are often negative, and would look like flags after a space.
  const char* const between = value.empty() ? "" : option == "na" ? "=" : " ";
  return std::string("--").append(option).append(between).append(value);
}

/// What differs between the command's messages, which are the default, and Python's.
struct Wording {
  std::function<std::string(std::string_view option, std::string_view value)> option = as_flag;
  std::string_view convert = "save it as CSV";  ///< The advice for a format that is not read.
};

/// A pattern, which is the message's kind, and the fields that fill it:
///
///     Message("skipped {}; to keep them add {--freq D}", count_of(rows, "row"))
///
/// `{}` takes the next field, `{--name}` and `{--name value}` are options, and `{convert}` is
/// Wording::convert. A field is a string, a whole number, or another message. A `const char*` is
/// always a pattern, so it must be a literal. Users' text is a string, and is never interpreted.
class Message {
 public:
  Message() = default;

  template <class... Fields>
  Message(const char* pattern, const Fields&... fields) {
    if (*pattern != '\0') body_ = std::make_shared<const Body>(Body{pattern, {field(fields)...}});
  }

  /// An option whose name or value is not known in advance.
  static Message option(std::string_view name, std::string_view value = {}) {
    return {"{}", Field{std::string(value), std::string(name), true}};
  }

  /// A name, such as a factor's, that makes a message a different one from those with other names.
  static Message subject(const std::string& name) { return worded(name, name); }

  /// One that is in words already, as the library's are.
  static Message worded(std::string text, std::string topic) {
    return text.empty() ? Message() : Message("{}", Field{std::move(text), std::move(topic)});
  }

  /// The same message about this file, whose name then starts its text. Empty means no file.
  [[nodiscard]] Message in_file(std::string file) const {
    Message located;
    if (body_)
      located.body_ =
          std::make_shared<const Body>(Body{body_->pattern, body_->fields, std::move(file)});
    return located;
  }

  [[nodiscard]] std::string_view file() const { return body_ ? body_->file : std::string_view(); }
  [[nodiscard]] bool empty() const { return !body_; }

  [[nodiscard]] std::string text(const Wording& wording = {}) const {
    if (!body_) return "";
    std::string words = body_->file.empty() ? "" : body_->file + ": ";
    std::string_view rest = body_->pattern;
    for (std::size_t next = 0, open = 0; (open = rest.find('{')) != std::string_view::npos;) {
      const std::string_view slot = rest.substr(open + 1, rest.find('}', open) - open - 1);
      words += rest.substr(0, open);
      rest.remove_prefix(open + slot.size() + 2);
      if (slot.empty()) {
        const Field& one = body_->fields.at(next++);
        words += one.is_option ? wording.option(one.topic, one.text) : one.text;
        words += one.part ? Message(one.part).text(wording) : "";
      } else if (slot == "convert") {
        words += wording.convert;
      } else {
        const std::size_t space = slot.find(' ');
        words += wording.option(slot.substr(0, space).substr(2),
                                space == std::string_view::npos ? "" : slot.substr(space + 1));
      }
    }
    return words.append(rest);
  }

  /// Equal for messages with the same patterns and subjects, whatever their other fields.
  [[nodiscard]] std::string topic() const {
    if (!body_) return "";
    std::string key(body_->pattern);
    for (const Field& one : body_->fields)
      key.append(1, '\n').append(one.part ? Message(one.part).topic() : one.topic);
    return key;
  }

  bool operator==(const Message& other) const {
    if (!body_ || !other.body_) return body_ == other.body_;
    const auto same = [](const Field& a, const Field& b) {
      return a.text == b.text && a.topic == b.topic && Message(a.part) == Message(b.part);
    };
    return body_->pattern == other.body_->pattern && file() == other.file() &&
           std::ranges::equal(body_->fields, other.body_->fields, same);
  }

 private:
  struct Body;
  struct Field {
    std::string text{};
    std::string topic{};  ///< For an option, its name.
    bool is_option = false;
    std::shared_ptr<const Body> part{};
  };
  struct Body {
    std::string_view pattern;
    std::vector<Field> fields;
    std::string file{};
  };

  explicit Message(std::shared_ptr<const Body> body) : body_(std::move(body)) {}

  static Field field(const Field& same) { return same; }
  static Field field(const Message& part) { return {.part = part.body_}; }
  static Field field(const char* pattern) { return field(Message(pattern)); }
  static Field field(std::string_view text) { return {std::string(text)}; }
  static Field field(std::integral auto number) { return {std::to_string(number)}; }

  /// Shared, so that a series without an error pays only for a null pointer.
  std::shared_ptr<const Body> body_;
};

/// An Error that keeps its message as a value. Its what() is in the command's wording.
class MessageError : public Error {
 public:
  MessageError(Kind kind, Message value) : Error(kind, value.text()), message(std::move(value)) {}

  Message message;
};

inline Message message_of(const Error& error) {
  const auto* const typed = dynamic_cast<const MessageError*>(&error);
  return typed != nullptr ? typed->message : Message::worded(error.what(), error.what());
}

}  // namespace emmsp
