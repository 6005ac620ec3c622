#include "common/manual.hpp"

#include <sstream>

namespace emmsp::app {
namespace {

constexpr std::string_view closing_sections = R"(.SH OUTPUT
Results go to standard output; notes, errors and progress go to standard error.
A file is written under a temporary name and renamed, so a failure harms no earlier result.
.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
Bad data, or a failure at run time.
.TP
.B 2
Bad usage.
.TP
.B 3
Some series failed, and the rest were written.
.TP
.BI "128 + " N
Stopped by signal
.IR N .
.SH SEE ALSO
The full manual is in
.I share/doc/emmsp
under the installation's prefix.)";

// One line of plain text. The zero-width \& keeps a leading dot or quote from being a request.
std::string roff(const std::string& text) {
  std::string out = "\\&";
  for (const char c : text) {
    out += c == '-' ? "\\-" : c == '\\' ? "\\e" : std::string(1, c);
  }
  return out + '\n';
}

std::string option_entry(const CLI::Option& option) {
  const std::string names = option.get_name(option.get_positional(), !option.get_positional());
  const std::string value = option.get_type_size() == 0 ? "" : option.get_type_name();
  return ".TP\n\\fB" + roff(CLI::detail::find_and_replace(names, ",", ", ") + " " + value) +
         "\\fR" + roff(option.get_description());
}

std::string command_section(const CLI::App& parser, const CLI::App& command) {
  std::string text = ".SS " + roff(parser.get_name() + " " + command.get_name()) +
                     roff(command.get_description() + ".");
  // An option that the first command has too is described there alone.
  const CLI::App& first = *parser.get_subcommands({}).front();
  std::string shared;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty() || option == command.get_help_ptr()) continue;
    const CLI::Option* earlier = first.get_option_no_throw(option->get_name());
    if (&command != &first && earlier != nullptr &&
        option_entry(*earlier) == option_entry(*option)) {
      shared += (shared.empty() ? "" : ", ") + option->get_name();
    } else {
      text += option_entry(*option);
    }
  }
  if (!shared.empty()) text += ".PP\n" + roff("As for " + first.get_name() + ": " + shared + ".");
  text += ".PP\n.nf\n";
  std::istringstream examples(command.get_footer());
  for (std::string line; std::getline(examples, line);) text += roff(line);
  return text + ".fi\n";
}

}  // namespace

std::string manual_page(const CLI::App& parser) {
  const std::string& name = parser.get_name();
  std::string page = ".TH " + name + " 1 \"\" \"emmsp " EMMSP_VERSION "\"\n.nh\n.ad l\n";
  page += ".SH NAME\n" + name + " \\- " + roff(parser.get_description());
  page += ".SH SYNOPSIS\n.B " + roff(name) + "\\fICOMMAND\\fR [\\fIARGUMENT\\fR...]\n";
  page += ".SH OPTIONS\n";
  for (const CLI::Option* option : parser.get_options()) page += option_entry(*option);
  page += ".SH COMMANDS\nDefaults are in brackets.\n";
  for (const CLI::App* command : parser.get_subcommands({}))
    page += command_section(parser, *command);
  return page.append(closing_sections);
}

}  // namespace emmsp::app
