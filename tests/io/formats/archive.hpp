// Makes workbooks from XML, without any of the libraries that the reader uses.
#pragma once

#include <zlib.h>

#include <cstdint>
#include <map>
#include <string>

namespace emmsp::test {

using Parts = std::map<std::string, std::string>;

/// A ZIP archive whose parts are stored as they are.
inline std::string zip(const Parts& parts) {
  const auto bytes = [](std::uint64_t number, int count) {
    std::string text;
    for (; count > 0; --count, number >>= 8) text += static_cast<char>(number & 0xff);
    return text;
  };
  std::string files, list;
  for (const auto& [name, text] : parts) {
    const uLong sum = crc32(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
    const std::string entry = bytes(20, 8) + bytes(0x21, 2) + bytes(sum, 4) +
                              bytes(text.size(), 4) + bytes(text.size(), 4) + bytes(name.size(), 4);
    list.append("PK\1\2").append(bytes(20, 2)).append(entry).append(10, '\0');
    list.append(bytes(files.size(), 4)).append(name);
    files.append("PK\3\4").append(entry).append(name).append(text);
  }
  return files + list + "PK\5\6" + bytes(0, 4) + bytes(parts.size(), 2) + bytes(parts.size(), 2) +
         bytes(list.size(), 4) + bytes(files.size(), 4) + bytes(0, 2);
}

/// The contents of the parts' outermost elements.
struct Book {
  std::string first{};   ///< The sheet with the id s1.
  std::string second{};  ///< And with s2.
  std::string strings{};
  std::string styles{};
  std::string workbook = R"(<sheets><sheet name="Sales" r:id="s1"/></sheets>)";

  [[nodiscard]] Parts parts() const {
    const auto link = [](const std::string& id, const std::string& type, const std::string& to) {
      return "<Relationship Id='" + id + "' Type='schema/" + type + "' Target='" + to + "'/>";
    };
    const auto within = [](const std::string& name, const std::string& text) {
      return "<" + name + ">" + text + "</" + name + ">";
    };
    return {{"_rels/.rels", within("Relationships", link("a", "officeDocument", "xl/book.xml"))},
            {"xl/_rels/book.xml.rels",
             within("Relationships", link("s1", "worksheet", "sheets/1.xml") +
                                         link("s2", "worksheet", "/xl/sheets/2.xml") +
                                         link("t", "sharedStrings", "strings.xml") +
                                         link("u", "styles", "styles.xml"))},
            {"xl/book.xml", within("workbook", workbook)},
            {"xl/sheets/1.xml", within("worksheet", first)},
            {"xl/sheets/2.xml", within("worksheet", second)},
            {"xl/strings.xml", within("sst", strings)},
            {"xl/styles.xml", within("styleSheet", styles)}};
  }

  [[nodiscard]] std::string bytes() const { return zip(parts()); }
};

}  // namespace emmsp::test
