#include "io/formats/workbook.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "core/setting.hpp"
#include "core/words.hpp"
#include "io/base/message.hpp"
#include "io/formats/sheet.hpp"

namespace emmsp::io {
namespace {

bool is_set(std::string_view attribute) { return attribute == "1" || attribute == "true"; }

/// The parts that one part refers to.
class Relationships final : public XmlHandler {
 public:
  Relationships(Package& package, const std::filesystem::path& owner)
      : folder_(owner.parent_path()) {
    const std::string list = folder_ / "_rels" / (owner.filename().string() + ".rels");
    if (package.has(list)) package.parse(list, *this);
  }

  void open(std::string_view name, XmlAttributes attributes) override {
    if (name != "Relationship") return;
    const std::string_view type = attributes["Type"];
    by_id_[std::string(attributes["Id"])] = {
        std::string(type.substr(type.rfind('/') + 1)),
        (folder_ / attributes["Target"]).lexically_normal().relative_path()};
  }

  /// Empty if there is none, as for the next.
  [[nodiscard]] std::string of_type(std::string_view type) const {
    const auto found =
        std::ranges::find_if(by_id_, [&](const auto& entry) { return entry.second.type == type; });
    return found == by_id_.end() ? "" : found->second.part;
  }

  [[nodiscard]] std::string worksheet(std::string_view id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() || found->second.type != "worksheet" ? "" : found->second.part;
  }

 private:
  struct Link {
    std::string type;
    std::string part;
  };

  std::filesystem::path folder_;
  std::map<std::string, Link, std::less<>> by_id_;
};

struct SheetEntry {
  std::string name;
  std::string part;
  bool is_hidden;
};

struct SheetLister final : XmlHandler {
  SheetLister(const Relationships& parts, SheetContext& shared) : links(parts), context(shared) {}

  void open(std::string_view name, XmlAttributes attributes) override {
    if (name == "workbookPr" && is_set(attributes["date1904"]))
      context.spelling.counts_from_1904 = true;
    if (name == "calcPr") context.asks_to_calculate = is_set(attributes["fullCalcOnLoad"]);
    if (name != "sheet") return;
    SheetEntry sheet{std::string(attributes["name"]), links.worksheet(attributes["id"]),
                     is_one_of(attributes["state"], "hidden veryHidden")};
    unescape_stored_text(sheet.name);
    if (!sheet.part.empty() && listed.insert(lowercase(sheet.part)).second)
      sheets.push_back(std::move(sheet));
  }

  const Relationships& links;
  SheetContext& context;
  std::vector<SheetEntry> sheets;
  std::set<std::string> listed;
};

class StyleReader final : public XmlHandler {
 public:
  explicit StyleReader(std::vector<CellFormat>& formats) : formats_(formats) {}

  void open(std::string_view name, XmlAttributes attributes) override {
    const int number = number_from<int>(attributes["numFmtId"]).value_or(0);
    if (name == "numFmt") own_[number] = CellFormat::of_code(attributes["formatCode"]);
    is_in_cell_styles_ |= name == "cellXfs";
    if (name != "xf" || !is_in_cell_styles_) return;
    formats_.push_back(own_.contains(number) ? own_[number] : CellFormat::built_in(number));
  }

  void close(std::string_view name) override { is_in_cell_styles_ &= name != "cellXfs"; }

 private:
  std::vector<CellFormat>& formats_;
  std::map<int, CellFormat> own_;
  bool is_in_cell_styles_ = false;
};

class StringReader final : public XmlHandler {
 public:
  explicit StringReader(SheetContext& context) : context_(context) {}

  void open(std::string_view name, XmlAttributes /*attributes*/) override {
    rich_text_.open(name, string_, *this);
  }

  void close(std::string_view name) override {
    rich_text_.close(name, *this);
    if (name != "si") return;
    unescape_stored_text(string_);
    context_.string_ends.push_back((context_.strings += string_).size());
    string_.clear();
  }

 private:
  SheetContext& context_;
  RichText rich_text_;
  std::string string_;
};

std::string list_sheets(const std::vector<SheetEntry>& sheets) {
  std::vector<std::string> names;
  names.reserve(sheets.size());
  for (const SheetEntry& sheet : sheets)
    names.push_back(cite(sheet.name) + (sheet.is_hidden ? " (hidden)" : ""));
  return list_of(names);
}

SheetEntry choose_sheet(Package& package, const std::vector<SheetEntry>& sheets,
                        const SheetContext& context, const ReadSettings& settings,
                        bool may_lack_sheet) {
  if (sheets.empty()) refuse(package.file(), 0, "the workbook has no sheet of cells");
  if (const std::string& wanted = settings.options.sheet; !wanted.empty()) {
    // Excel itself does not tell names apart by their letter case.
    const auto named = std::ranges::find(sheets, lowercase(trim(wanted)), [](const auto& sheet) {
      return lowercase(trim(sheet.name));
    });
    if (named != sheets.end()) return *named;
    if (!may_lack_sheet) {
      refuse(package.file(), 0,
             Message("there is no sheet {} for {--sheet}; the sheets are {}", cite(wanted),
                     list_sheets(sheets)));
    }
  }
  if (sheets.size() == 1) return sheets[0];
  std::vector<SheetEntry> filled = sheets;
  std::erase_if(filled, [&](const SheetEntry& sheet) {
    return sheet.is_hidden || !has_data(package, sheet.part, context, settings);
  });
  if (filled.size() == 1) return filled[0];
  refuse(package.file(), 0,
         filled.empty() ? Message("no visible sheet holds numbers or dates; the sheets are {}; "
                                  "name one with {--sheet}",
                                  list_sheets(sheets))
                        : Message("several sheets hold data: {}; name one with {--sheet}",
                                  list_sheets(filled)));
}

}  // namespace

std::unique_ptr<ByteSource> read_workbook(ByteSource& source, const ReadSettings& settings,
                                          bool may_lack_sheet) {
  Package package(source);
  const std::string main = Relationships(package, "").of_type("officeDocument");
  if (main.ends_with(".bin") || package.has("content.xml")) {
    refuse(source.name(), 0,
           Message("this is an {} workbook; save it as .xlsx or CSV",
                   main.empty() ? "OpenDocument" : ".xlsb"));
  }
  if (main.empty())
    refuse(source.name(), 0, "this is a ZIP archive, not a workbook; unpack it, or {convert}");
  const Relationships links(package, main);
  SheetContext context;
  context.spelling.decimal = settings.decimal.value_or('.');
  SheetLister lister(links, context);
  package.parse(main, lister);
  StyleReader styles(context.formats);
  if (const std::string part = links.of_type("styles"); !part.empty()) package.parse(part, styles);
  // Some writers refer to the shared strings, and leave the part out if there are none.
  StringReader strings(context);
  if (const std::string part = links.of_type("sharedStrings"); package.has(part))
    package.parse(part, strings);
  const SheetEntry sheet = choose_sheet(package, lister.sheets, context, settings, may_lack_sheet);
  return read_sheet(package, sheet.name, sheet.part, context, settings);
}

void refuse_compound_file(ByteSource& source) {
  using namespace std::string_view_literals;
  // The container names its streams in UTF-16, and no name crosses a sector's end.
  constexpr std::string_view encrypted = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0"sv;
  std::string piece(1 << 16, '\0');
  for (std::uint64_t at = 0; source.read(at, piece) > 0; at += piece.size()) {
    if (piece.find(encrypted) == std::string::npos) continue;
    refuse(source.name(), 0,
           "the workbook is encrypted; open it in a spreadsheet, and save a copy without a "
           "password");
  }
  refuse(source.name(), 0,
         "this is an Excel workbook in the old .xls format; save it as .xlsx or CSV");
}

}  // namespace emmsp::io
