#include "calendar/names.hpp"

#include <array>
#include <string>

#include "core/words.hpp"

namespace emmsp::calendar {
namespace {

// English, German, French, Spanish, Portuguese, Italian, Dutch, Scandinavian, Polish and Russian.
// A name that starts another one is left out, and each follows a space.
constexpr std::array<std::string_view, 12> month_names{
    " january januari jänner janvier enero janeiro gennaio styczeń stycznia январь января",
    " february februari février fevrier febrero fevereiro febbraio luty lutego февраль февраля",
    " march märz maerz mrz mars marzo março maart mrt marts marzec marca марта",
    " april avril abril aprile kwiecień kwietnia апрель апреля",
    " mayo maio maggio mei maja май мая",
    " june junio juin junho giugno czerwiec czerwca июнь июня",
    " july julio juillet julho luglio lipiec lipca июль июля",
    " augustus augusti août aout agosto sierpień sierpnia августа",
    " september septembre septiembre setembro settembre wrzesień września сентябрь сентября",
    " october oktober octobre octubre outubro ottobre październik października октябрь октября",
    " november novembre noviembre novembro listopada ноябрь ноября",
    " december dezember décembre decembre diciembre dezembro dicembre desember grudzień grudnia"
    " декабрь декабря"};

constexpr std::string_view weekday_names =
    " monday tuesday wednesday thursday friday saturday sunday"
    " montag dienstag mittwoch donnerstag freitag samstag sonntag"
    " lundi mardi mercredi jeudi vendredi samedi dimanche"
    " lunes martes miércoles jueves viernes sábado domingo";

}  // namespace

int month_named(std::string_view word) {
  if (word.size() < 3 || word.find(' ') != std::string_view::npos) return 0;
  const std::string start = ' ' + lowercase(word);
  int found = 0;
  for (int month = 1; month <= 12; ++month) {
    if (month_names[month - 1].find(start) == std::string_view::npos) continue;
    if (found != 0) return 0;  // Such as "jui", for juin or juillet.
    found = month;
  }
  return found;
}

bool is_weekday_name(std::string_view word) {
  return word.size() >= 2 && weekday_names.find(' ' + lowercase(word)) != std::string_view::npos;
}

}  // namespace emmsp::calendar
