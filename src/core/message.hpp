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
    if (*pattern == '\0') return;
    const auto body = std::make_shared<Body>();
    body->words.reserve(std::string_view(pattern).size() + 8 * sizeof...(fields));
    body->add(pattern, fields...);
    body_ = body;
  }

  /// An option whose name or value is not known in advance.
  static Message option(std::string_view name, std::string_view value = {}) {
    return Message(
        Body{.terms = {{0, std::string(name), std::string(value)}}, .topic = hash(name)});
  }

  /// A name, such as a factor's, that makes a message a different one from those with other names.
  static Message subject(const std::string& name) { return worded(name, hash(name)); }

  /// One that is in words already, as the library's are.
  static Message worded(std::string text, std::size_t topic) {
    return text.empty() ? Message() : Message(Body{.words = std::move(text), .topic = topic});
  }

  /// The same message about this file, whose name then starts its text. Empty means no file.
  [[nodiscard]] Message in_file(std::string file) const {
    return body_ ? Message(Body{body_->words, body_->terms, body_->topic, std::move(file)}) : *this;
  }

  [[nodiscard]] std::string_view file() const { return body_ ? body_->file : std::string_view(); }
  [[nodiscard]] bool empty() const { return !body_; }

  /// Equal for messages with the same patterns and subjects, whatever their other fields.
  [[nodiscard]] std::size_t topic() const { return body_ ? body_->topic : 0; }

  [[nodiscard]] std::string text(const Wording& wording = {}) const {
    if (!body_) return "";
    std::string words = body_->words;
    for (auto term = body_->terms.rbegin(); term != body_->terms.rend(); ++term) {
      words.insert(term->offset, term->option.empty() ? std::string(wording.convert)
                                                      : wording.option(term->option, term->value));
    }
    return body_->file.empty() ? std::move(words) : body_->file + ": " + words;
  }

  bool operator==(const Message& other) const {
    return body_ && other.body_ ? *body_ == *other.body_ : body_ == other.body_;
  }

 private:
  static std::size_t hash(std::string_view text) { return std::hash<std::string_view>{}(text); }

  /// What the reader's Wording puts in at an offset: an option, or without one Wording::convert.
  struct Term {
    std::size_t offset;
    std::string option;
    std::string value;
    bool operator==(const Term&) const = default;
  };

  /// All that is the same for every reader is joined at once, since each of a million series may
  /// have a note.
  struct Body {
    std::string words{};
    std::vector<Term> terms{};
    std::size_t topic = 0;
    std::string file{};
    bool operator==(const Body&) const = default;

    template <class... Fields>
    void add(const char* pattern, const Fields&... fields) {
      std::string_view rest = pattern;
      topic = 31 * topic + hash(rest);
      ((add_up_to_field(rest), add(fields)), ...);
      add_up_to_field(rest);
    }
    void add(std::string_view text) { words += text; }
    void add(std::integral auto number) { words += std::to_string(number); }
    void add(const Message& part) {
      topic = 31 * topic + part.topic();
      if (part.empty()) return;
      if (!part.file().empty()) words.append(part.file()).append(": ");
      for (const Term& term : part.body_->terms) terms.emplace_back(term).offset += words.size();
      words += part.body_->words;
    }

    void add_up_to_field(std::string_view& rest) {
      for (std::size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
        std::string_view slot = rest.substr(open + 1, rest.find('}', open) - open - 1);
        words += rest.substr(0, open);
        rest.remove_prefix(open + slot.size() + 2);
        if (slot.empty()) return;
        slot = slot == "convert" ? "" : slot.substr(2);
        const std::string_view name = slot.substr(0, slot.find(' '));
        slot.remove_prefix(std::min(name.size() + 1, slot.size()));
        terms.push_back({words.size(), std::string(name), std::string(slot)});
      }
      words += std::exchange(rest, {});
    }
  };

  explicit Message(Body body) : body_(std::make_shared<const Body>(std::move(body))) {}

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
  return typed != nullptr ? typed->message : Message::subject(error.what());
}

}  // namespace emmsp
