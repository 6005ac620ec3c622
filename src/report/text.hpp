// Keeps users' text as text in each kind of output.
#pragma once

#include <string>
#include <string_view>

namespace emmsp::report {

/// Whether a spreadsheet would run a cell with this text.
bool is_formula(std::string_view text);

/// Quotes where needed, and puts ' before what a spreadsheet would run as a formula.
void append_csv_text(std::string_view text, std::string& out);

/// Appends a JSON string. Bytes that are not UTF-8 become U+FFFD.
void append_json_text(std::string_view text, std::string& out);

/// Printable, and safe between tags and in a quoted attribute.
std::string escape_html(std::string_view text);

/// Escaped and also cut short, since a name from a user's file may be of any length.
std::string name_html(std::string_view name);

/// Spells out control characters, direction overrides and bytes that are not UTF-8, which a
/// terminal or a browser would obey or hide.
std::string printable(std::string_view text);

/// How many terminal columns UTF-8 text takes.
int display_width(std::string_view text);

/// Removes from `text` what fills a line of `width` columns, at least one character, and returns
/// it. The line ends at a space or after a hyphen if it can.
std::string_view take_line(std::string_view& text, int width);

/// At most `characters` characters, ending in an ellipsis if any were cut.
std::string shorten(std::string_view text, int characters);

}  // namespace emmsp::report
