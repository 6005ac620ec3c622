#include <algorithm>
#include <array>
#include <random>

#include "io/reading.hpp"

namespace emmsp::test {
namespace {

constexpr std::array month_names{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                 "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

using Labels = std::vector<std::string>;

struct Sale {
  Labels labels;  ///< By Field.
  int quantity;
};

enum Field { region, product, year, quarter, month };
const Labels field_names{"Region", "Product", "Years", "Quarters", "Months (Date)"};

enum class Form { compact, compact_without_sums, outline, tabular, tabular_repeated };

/// One row or column of a pivot: its labels as they are shown, and the sales that it sums.
struct Line {
  Labels shown;
  std::vector<std::pair<Field, std::string>> filter{};
  bool has_sums = true;

  [[nodiscard]] bool has(const Sale& sale) const {
    return std::ranges::all_of(filter,
                               [&](auto& one) { return sale.labels[one.first] == one.second; });
  }
};

/// Lays out an axis as Excel does.
// NOLINTNEXTLINE(misc-no-recursion): once for each field.
void add_lines(const std::vector<Sale>& sales, const std::vector<Field>& fields, Form form,
               const Line& group, std::vector<Line>& lines) {
  const std::size_t level = group.filter.size();
  const bool is_compact = form <= Form::compact_without_sums;
  Labels seen;
  for (const Sale& sale : sales) {
    const std::string& label = sale.labels[fields[level]];
    if (!group.has(sale) || std::ranges::count(seen, label) > 0) continue;
    Line line{Labels(is_compact ? 1 : fields.size()), group.filter};
    if (form == Form::tabular_repeated || (form == Form::tabular && seen.empty()))
      line.shown = group.shown;
    seen.push_back(label);
    line.shown[is_compact ? 0 : level] = label;
    line.filter.emplace_back(fields[level], label);
    const bool is_group = level + 1 < fields.size();
    line.has_sums = !is_group || form != Form::compact_without_sums;
    if (!is_group || form < Form::tabular) lines.push_back(line);
    if (!is_group) continue;
    add_lines(sales, fields, form, line, lines);
    if (form < Form::tabular) continue;
    if (form == Form::tabular) line.shown.assign(fields.size(), "");
    line.shown[level] = label + " Total";
    lines.push_back(line);
  }
}

std::vector<Line> axis_of(const std::vector<Sale>& sales, const std::vector<Field>& fields,
                          Form form) {
  if (fields.empty()) return {{{"Sum of Qty"}}};
  std::vector<Line> lines;
  add_lines(sales, fields, form, {Labels(fields.size())}, lines);
  lines.push_back({Labels(lines[0].shown.size())});
  lines.back().shown[0] = "Grand Total";
  return lines;
}

std::string pivot_of(const std::vector<Sale>& sales, const std::vector<Field>& down,
                     const std::vector<Field>& across, Form form) {
  const std::vector<Line> rows = axis_of(sales, down, form),
                          columns = axis_of(sales, across, Form::tabular);
  const std::size_t labels = rows[0].shown.size(), headers = columns[0].shown.size();
  std::string text = "Channel,(All)\n\n";
  if (!across.empty()) text += "Sum of Qty" + std::string(labels, ',') + "Column Labels\n";
  for (std::size_t header = 0; header < headers; ++header) {
    for (std::size_t i = 0; i < labels; ++i) {
      if (header + 1 == headers)
        text += form <= Form::compact_without_sums ? "Row Labels" : field_names[down[i]];
      text += ',';
    }
    for (const Line& column : columns) text += column.shown[header] + ',';
    text.back() = '\n';
  }
  for (const Line& row : rows) {
    for (const std::string& label : row.shown) text += label + ',';
    std::vector<const Sale*> own;
    for (const Sale& sale : sales) {
      if (row.has_sums && row.has(sale)) own.push_back(&sale);
    }
    for (const Line& column : columns) {
      int sum = 0;
      for (const Sale* sale : own) sum += column.has(*sale) ? sale->quantity : 0;
      text += sum == 0 ? "," : std::to_string(sum) + ',';
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace

TEST_CASE("Each form of a random pivot gives the series that it was made from") {
  const int seed = GENERATE(0, 1);
  std::mt19937 random(seed);
  std::vector<Sale> sales;
  std::map<std::string, std::vector<double>> truth;
  const int first = 4 * seed % 9, months = 18;
  for (const std::string area : {"North", "South", "West"}) {
    for (const std::string item : {"tea", "Total Care", "milk"}) {
      if (item != "tea" && (area == "West" || (area == "South" && random() % 3 == 0))) continue;
      for (int t = first; t < first + months; ++t) {
        const int quantity = 1 + static_cast<int>(random() % 40);
        sales.push_back({{area, item, std::to_string(2022 + t / 12),
                          "Qtr" + std::to_string(t % 12 / 3 + 1), month_names[t % 12]},
                         quantity});
        for (const std::string& id : {fmt::format("{}/{}", area, item), area, std::string("all")}) {
          truth[id].resize(months);
          truth[id][t - first] += quantity;
        }
      }
    }
  }
  const std::string next =
      fmt::format("{}-{:02}-01", 2022 + (first + months) / 12, (first + months) % 12 + 1);
  const auto check = [&](const std::vector<Field>& down, const std::vector<Field>& across,
                         Form form, const std::string& flags, int id_parts) {
    const std::string text = pivot_of(sales, down, across, form);
    CAPTURE(text, flags);
    std::map<std::string, std::vector<double>> found, wanted = truth;
    std::erase_if(wanted, [&](const auto& one) {
      return (one.first == "all" ? 0 : has(one.first, "/") ? 2 : 1) != id_parts;
    });
    const io::Data data = load(text, flags);
    for (const grid::TimedSeries& series : data.series) {
      REQUIRE(series.error.text().empty());
      CHECK(next_stamp(series) == next);
      found[id_parts == 0 ? "all" : series.id].assign(series.values.begin(), series.values.end());
    }
    CHECK(found == wanted);
  };
  for (const Form form : {Form::compact, Form::compact_without_sums, Form::outline, Form::tabular,
                          Form::tabular_repeated}) {
    const bool is_compact = form <= Form::compact_without_sums;
    check({region, product}, {year, month}, form, "layout=rows", 2);
    check({region}, {year, quarter, month}, form, "layout=rows", 1);
    if (!is_compact)
      check({region, product}, {year, month}, form, "layout=rows id=Region,Product", 2);
    check({year, month}, {}, form, "", 0);
    check({year, quarter, month}, {region}, form, "value=all", 1);
    check({year, month}, {region, product}, form, "value=all", 2);
    check({region, product, year, month}, {}, form, is_compact ? "" : "id=Region,Product", 2);
    check({year, month, region}, {}, form, is_compact ? "" : "id=Region", 1);
    check({region, year, month, product}, {}, std::max(form, Form::outline), "id=Region,Product",
          2);
    // Months that start with another than January would make a financial year.
    if (first > 0) continue;
    check({region, year}, {month}, form, is_compact ? "layout=months" : "layout=months id=Region",
          1);
  }
}

TEST_CASE("Months may go down and years across") {
  const std::string text =
      "Month,2022,2023,Total\nJan,,3,3\nFeb,,4,4\nNov,1,,1\nDec,2,,2\nTotal,3,7,10\n";
  for (const char* flags : {"", "layout=months", "layout=rows"})
    CHECK(outcome(text, flags) == "y: 1 2 3 4 > 2023-03-01");
  check_has(refusal("Month,2022,2023\nJan,1,3\nFeb,1,x4\nMar,1,2\n"), {"line 3, column 3", "'x4'"});
}

TEST_CASE("Fiscal years") {
  CHECK(outcome("id,FY2013,FY2014,FY2015\na,1,2,3\n", "layout=rows") == "a: 1 2 3 > 2016-01-01");
  CHECK(outcome("Year,y\nFY 13,1\nFY 14,2\nFY 15,3\n") == "y: 1 2 3 > 2016-01-01");
  const auto under = [](const std::string& year) {
    return "," + year + ",,,\nid,Nov,Dec,Jan,Feb\na,1,2,3,4\n";
  };
  for (const char* year : {"FY2015", "2014/15", "FY14-15"})
    CHECK(outcome(under(year), "layout=rows") == "a: 1 2 3 4 > 2015-03-01");
  check_has(notes_on(under("FY2015"), "layout=rows"), {"ends in 2015"});
  check_has(refusal(under("2015"), "layout=rows"), {"line 2", "write both years"});
  CHECK(outcome("FY,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec,Jan,Feb,Mar\nFY2015,,,,,,,,,1,2,3,4\n",
                "layout=months") == "y: 1 2 3 4 > 2015-04-01");
}

TEST_CASE("Numbers below or beside years count their months, quarters or weeks") {
  CHECK(outcome(",2023,,,,2024\nid,1,2,3,4,1\na,5,6,7,8,9\n", "layout=rows") ==
        "a: 5 6 7 8 9 > 2024-04-01");
  CHECK(outcome(",2023,,,,2024\nid,49,50,51,52,1\na,5,6,7,8,9\n", "layout=rows") ==
        "a: 5 6 7 8 9 > 2024-01-08");
  CHECK(outcome("Year,Month,y\n2023,11,5\n,12,6\n2023 Total,,11\n2024,1,7\n,2,8\n") ==
        "y: 5 6 7 8 > 2024-03-01");
  CHECK(outcome("Row Labels,y\n2024,6\nJan,3\n30-Jan,1\n31-Jan,2\nFeb,3\n1-Feb,3\n") ==
        "y: 1 2 3 > 2024-02-02");
}

TEST_CASE("An empty cell is 0 in a pivot of sums, or with --fill zero") {
  const std::string header = "id,2021,2022,2023,2024";
  const std::string plain = header + "\na,,2,,\nb,1,,3,\n",
                    sums = header + ",Grand Total\na,,2,,,2\nb,1,,3,,4\n";
  const std::string with_zeros = "a: 2 0 > 2024-01-01 | b: 1 0 3 > 2024-01-01";
  const std::string with_gaps = "a: 2 > 2023-01-01 | b: 1 _ 3 > 2024-01-01";
  CHECK(outcome(plain, "layout=rows") == with_gaps);
  CHECK(outcome(plain, "layout=rows fill=zero") == with_zeros);
  CHECK(outcome(sums, "layout=rows") == with_zeros);
  check_has(notes_on(sums, "layout=rows"), {"2 empty cells", "--fill past"});
  CHECK(outcome(sums, "layout=rows fill=past") == with_gaps);
  CHECK(outcome(header + ",Grand Total\na,,2,,,2\nb,1,,3,,2\n", "layout=rows") == with_gaps);
  CHECK(outcome("Row Labels,a,b\n2024-01,1,\n2024-02,,2\n2024-03,3,\nGrand Total,4,2\n",
                "value=all") == "a: 1 0 3 > 2024-04-01 | b: 2 0 > 2024-04-01");
}

TEST_CASE("A total is known by adding up, with its name or place as a sign") {
  const auto ids = [](const std::string& text, const std::string& flags) {
    std::string all;
    for (const grid::TimedSeries& series : load(text, flags).series) all += series.id + ' ';
    return all;
  };
  const std::string a = "a,1,5,2,8,3,9\n", b = "b,2,2,7,3,9,5\n", sum = ",3,7,9,11,12,14\n";
  CHECK(ids(a + b + "Total" + sum, "layout=rows") == "a b ");
  CHECK(ids("World" + sum + a + b, "layout=rows") == "a b ");
  CHECK(ids(a + "World" + sum + b, "layout=rows") == "a World b ");
  CHECK(ids(a + b + "Total,9,9,1,1,5,5\n", "layout=rows") == "a b Total ");
  CHECK(ids(a + b + "North" + sum + b + a + "South" + sum, "layout=rows") ==
        "North/a North/b South/b South/a ");
  CHECK(ids("a,10.2,20.4,5\nb,10.4,20.4,5\nSum,20.7,40.7,10\n", "layout=rows") == "a b ");
  std::string many;
  for (int i = 0; i < 300; ++i) many += fmt::format("s{},{},1\n", i, i);
  CHECK(load(many + "Total,44850,300\n", "layout=rows").series.size() == 300);
  const std::string wide = "\n2021,1,2,3,7\n2022,5,2,7,1\n2023,2,7,9,4\n";
  CHECK(ids("year,a,b,Total,price" + wide, "value=all") == "a b price ");
  CHECK(ids("year,a,b,c,Total" + wide, "value=all") == "a b c Total ");
  CHECK(ids("year,a,b,Total,price" + wide, "value=Total") == "Total ");
}

TEST_CASE("Months with no year are numbered, and their total is left out") {
  CHECK(outcome("sku,Jan,Feb,Mar,Apr,Total,YTD\ntea,1,2,3,4,10,10\n", "layout=rows") ==
        "tea: 1 2 3 4 > 5");
}

TEST_CASE("Several label columns give an id of several parts") {
  const std::string text = "shop,note,item,2023,2024\n7,x,a,1,2\n,y,b,3,4\n9,,,5,7\n";
  const io::Data data = load(text, "layout=rows id=item,shop");
  CHECK(data.id_columns == Labels{"item", "shop"});
  CHECK(outcome(text, "layout=rows id=item,shop") ==
        "a/7: 1 2 > 2025-01-01 | b/7: 3 4 > 2025-01-01 | b/9: 5 7 > 2025-01-01");
  check_has(refusal(text, "layout=rows id=store"), {"no column 'store'"});
  check_has(load(text + "8,,c,5,six\n", "layout=rows id=shop,item").series.back().error.text(),
            {"line 5", "'six'"});
}

TEST_CASE("Filters, empty rows and remarks do not hide a pivot") {
  CHECK(outcome("Area,(All)\nStore,12\n\nRow "
                "Labels,y,Remark\n2023,n/a,late\n,,\nNov,1,\nDec,5,sale\n2024,2,\nJan,2,\n") ==
        "y: 1 5 2 > 2024-02-01");
}

TEST_CASE("A mistyped label in a pivot is refused with its line") {
  check_has(refusal("Row Labels,y\n2023,9\nOtc,1\nNov,3\nDec,5\n2024,2\nJan,2\n"),
            {"line 3", "'Otc'"});
  check_has(refusal("Row Labels,y\n2023,9\nOct,1\nNvo,3\nDec,5\n2024,2\nJan,2\n"),
            {"line 4", "'Nvo'"});
}

TEST_CASE("A row for each day, and a column for each time of day") {
  const std::string days = "\n30.01.2024;1;2;3;4;10\n31.01.2024;5;;7;8;20\nSumme;6;2;10;12;30\n";
  const std::string series = "y: 1 2 3 4 5 _ 7 8 > 2024-02-01 00:00:00";
  for (const std::string times :
       {"00:00;06:00;12:00;18:00", "06:00;12:00;18:00;24:00", "6:00;12:00;18:00;0:00",
        "00:00-06:00;06:00-12:00;12:00-18:00;18:00-00:00"})
    CHECK(outcome(fmt::format("Meter 7\nTag;{};Summe{}", times, days), "layout=days") == series);
  CHECK(outcome("Tag;06:00;12:00;18:00;00:00;Summe" + days,
                "layout=days cutoff=2024-01-31T06:00") == "y: 1 2 3 4 5 > 2024-01-31 06:00:00");
  CHECK(outcome("Tag;00:00;06:00;12:00;18:00;Summe" + days, "layout=days freq=D agg=sum") ==
        "y: 10 20 > 2024-02-01");
  check_has(refusal("ds,y\n2024-01-01,1\n", "layout=days"), {"times of day"});
}

TEST_CASE("A day's hours and their parts may be numbered") {
  for (const auto& [first, count, empty] :
       {std::tuple(1, 24, 0), {0, 24, 0}, {1, 24, 1}, {1, 48, 2}, {1, 96, 0}}) {
    std::string header = "meter,date", row, values;
    for (int i = 0; i < count + empty; ++i) {
      header += fmt::format(",H{}", first + i);
      row += i < count ? fmt::format(",{}", i) : ",";
      if (i < count) values += fmt::format(" {}", i);
    }
    const std::string text = fmt::format("{0}\na,2024-01-01{1}\na,2024-01-02{1}\n", header, row);
    CHECK(outcome(text, "layout=days id=meter") ==
          fmt::format("a:{0}{0} > 2024-01-03 00:00:00", values));
    CHECK(notes_on(text, "layout=days id=meter").empty());
    check_has(refusal(text), {"--layout days"});
  }
}

}  // namespace emmsp::test
