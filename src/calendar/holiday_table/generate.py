#!/usr/bin/env python3
"""Writes table.inc and LICENSE beside this script, from PyPI's `holidays` package.

    pip install -r requirements.txt && ./generate.py

The package names a day as a newspaper would: "Christmas Day (observed)", or "King's Birthday" where
it had "Queen's Birthday". A forecast learns a holiday's effect from its earlier years, so here each
holiday has one name, and a flag says the rest. ../holidays.cpp reads the result.
"""

import re
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import holidays
from holidays.registry import COUNTRIES as REGISTRY

HERE = Path(__file__).parent
YEARS = range(1990, 2051)
EPOCH = date(1970, 1, 1)

COUNTRIES = (
    "AE AR AT AU BE BG BO BR CA CH CL CN CO CR CY CZ DE DK DO EC EE EG ES FI FR GB GH GR GT HK HR "
    "HU ID IE IL IN IS IT JM JP KE KR KZ LI LT LU LV MA MT MX MY NG NL NO NZ PA PE PH PK PL PT PY "
    "QA RO RS RU SA SE SG SI SK TH TR TW US UY VE VN ZA"
)

# The package also has cities and school zones, which have no ISO 3166-2 code.
ISO_REGION = re.compile(r"[A-Z0-9]{1,3}")

REMARK = re.compile(r" \((observed|estimated|observed, estimated|in lieu)\)")
DAY_OFF_FOR = re.compile(r"(?:Monday following|Day following|Alternative holiday for) (.*)")
# Days off that do not say which holiday they are for.
DAY_OFF = re.compile(
    r"Day off \(substituted.*|Substitute Holiday|Bridge Public Holiday|Special In-Lieu Holiday"
    r"|National Holiday"
)

# Holidays whose date changed with their name, or that the package words in several ways.
RENAMED = {
    ("NL", "Queen's Day"): "King's Day",
    ("RU", "Anniversary of the Great October Socialist Revolution"): "Unity Day",
    ("RU", "Day of consent and reconciliation"): "Unity Day",
    ("RU", "New Year's Day"): "New Year Holidays",
    ("AR", "Columbus Day"): "Respect for Cultural Diversity Day",
    ("TH", "HM King Bhumibol Adulyadej the Great Memorial Day"): (
        "HM King Bhumibol Adulyadej Memorial Day"
    ),
}
# Hong Kong's names for the days that make up for a Sunday.
MAKES_UP_FOR = {
    ("HK", "The fourth day of Chinese New Year"): "Chinese New Year",
    ("HK", "Chinese New Year's Eve"): "Chinese New Year",
    ("HK", "The Second Day following Mid-Autumn Festival"): "The Day following Mid-Autumn Festival",
    ("HK", "Mid-Autumn Festival"): "The Day following Mid-Autumn Festival",
}


class Holiday(NamedTuple):
    day: date
    name: str
    observed: bool
    estimated: bool


def listed(country: str, region: str | None, years: Iterable[int]) -> list[tuple[date, str]]:
    found = holidays.country_holidays(country, subdiv=region, years=years, language="en_US")
    return [(day, label) for day in sorted(found) for label in found.get_list(day)]


def covered_years(country: str) -> range:
    """Outside its years the package lists nothing, or warns that some holidays are missing."""
    years = []
    for year in YEARS:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            if listed(country, None, [year]) and not caught:
                years.append(year)
    covered = range(years[0], years[-1] + 1)
    if len(covered) != len(years):
        sys.exit(f"{country} has no holidays in some years between {years[0]} and {years[-1]}")
    return covered


def read_label(country: str, day: date, label: str) -> Holiday:
    remarks = " ".join(REMARK.findall(label))
    name = REMARK.sub("", label)
    observed = "observed" in remarks or "in lieu" in remarks
    if match := DAY_OFF_FOR.fullmatch(name):
        name, observed = match[1], True
    if (country, name) in MAKES_UP_FOR:
        name, observed = MAKES_UP_FOR[country, name], True
    return Holiday(day, RENAMED.get((country, name), name), observed, "estimated" in remarks)


def name_days_off(found: set[Holiday]) -> set[Holiday]:
    """Gives each unnamed day off to the nearest holiday within a week, the earlier on a tie."""
    named = {holiday for holiday in found if not DAY_OFF.fullmatch(holiday.name)}

    def owner(day: date) -> str:
        distance, nearest = min((abs(other.day - day), other) for other in named)
        return nearest.name if distance.days <= 7 else "Day off"

    return named | {off._replace(name=owner(off.day), observed=True) for off in found - named}


def date_rules(days: list[date]) -> set[tuple[object, ...]]:
    """The rules that most of the days follow: a fixed date, or a month's nth or last weekday."""
    rules: Counter[tuple[object, ...]] = Counter()
    for day in days:
        rules[day.month, day.day] += 1
        rules[day.month, day.weekday(), (day.day - 1) // 7] += 1
        if date.fromordinal(day.toordinal() + 7).month != day.month:
            rules[day.month, day.weekday(), "last"] += 1
    return {rule for rule, count in rules.items() if 2 * count > len(days)}


def keep_one_name(found: set[Holiday]) -> set[Holiday]:
    """Two names that follow one rule in different years are one holiday, under the later name."""
    days = defaultdict(list)
    for holiday in sorted(found):
        if not holiday.observed:
            days[holiday.name].append(holiday.day)
    latest_first = sorted(days, key=lambda name: (days[name][-1], len(days[name])), reverse=True)
    rules = {name: date_rules(days[name]) for name in days}
    years = {name: {day.year for day in days[name]} for name in days}
    renamed: dict[str, str] = {}
    for index, name in enumerate(latest_first):
        for later in latest_first[:index]:
            recur = min(len(years[name]), len(years[later])) > 1
            apart = later not in renamed and years[name].isdisjoint(years[later])
            if recur and apart and rules[name] & rules[later]:
                renamed[name] = later
                years[later] |= years[name]
                break
    return {holiday._replace(name=renamed.get(holiday.name, holiday.name)) for holiday in found}


def holidays_of(country: str, region: str | None, years: range) -> set[Holiday]:
    found = {read_label(country, day, label) for day, label in listed(country, region, years)}
    (name, year), count = Counter((one.name, one.day.year) for one in found).most_common(1)[0]
    if count > 20:
        sys.exit(f"{country} has {name} {count} times in {year}, which is a weekend's job")
    # A holiday that is always moved, as Colombia's Ascension is to a Monday, has no other date.
    own = {one.name for one in found if not one.observed}
    found = {one._replace(observed=one.observed and one.name in own) for one in found}
    return keep_one_name(name_days_off(found))


def places_of(country: str, years: range) -> dict[str, set[Holiday]]:
    regions = {
        f"{country}-{region}": holidays_of(country, region, years)
        for region in holidays.country_holidays(country).subdivisions
        if ISO_REGION.fullmatch(region)
    }
    # The package's country has only what all its regions share, which leaves Britain without Easter
    # Monday and Canada without Thanksgiving. So it also gets the days that most of them have.
    national = holidays_of(country, None, years)
    taken = {holiday.day for holiday in national}
    votes = Counter(holiday for found in regions.values() for holiday in found)
    common = {one for one, count in votes.items() if 2 * count > len(regions)}
    return {country: national | {one for one in common if one.day not in taken}} | regions


def date_lines(found: set[Holiday]) -> list[str]:
    """`name|flags|steps`. A step is the days since the last date, or since 1970, less 365."""
    groups = defaultdict(list)
    for holiday in sorted(found):
        flags = "o" * holiday.observed + "e" * holiday.estimated
        groups[f"{holiday.name}|{flags}|"].append(holiday.day)
    return [
        head + " ".join(str((b - a).days - 365) for a, b in zip([EPOCH, *days], days, strict=False))
        for head, days in sorted(groups.items())
    ]


def week_line(code: str, years: range) -> str:
    """`weekend, and each later day with its new weekend|working weekend days`.

    Days count from 1970. A weekend has a bit for each day of the week, from Monday's 1.
    """
    country, _, region = code.partition("-")
    found = holidays.country_holidays(country, subdiv=region or None, years=years)
    start, end = date(years[0], 1, 1), date(years[-1] + 1, 1, 1)
    days = [start + timedelta(n) for n in range((end - start).days)]
    weekends = [sum(1 << day.weekday() for day in days[:7] if found.is_weekend(day))]
    for day in days:
        bit = 1 << day.weekday()
        if found.is_weekend(day) != bool(weekends[-1] & bit):
            weekends += [(day - EPOCH).days, weekends[-1] ^ bit]
    working = sorted((day - EPOCH).days for day in found.weekend_workdays)
    return "|".join(" ".join(map(str, numbers)) for numbers in (weekends, working))


def other_names(country: str) -> str:
    """What people may type for a country: "United Kingdom,GBR,UK"."""
    name, _, *codes = next(entry for entry in REGISTRY.values() if entry[1] == country)
    return ",".join([re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name), *codes])


def main() -> None:
    package = metadata.distribution("holidays")
    if f"holidays=={package.version}" not in (HERE / "requirements.txt").read_text().split():
        sys.exit("first run: pip install -r requirements.txt")
    line_numbers: dict[str, int] = {}
    week_numbers: dict[str, int] = {}
    places = []
    for country in COUNTRIES.split():
        years = covered_years(country)
        for code, found in places_of(country, years).items():
            used = [line_numbers.setdefault(line, len(line_numbers)) for line in date_lines(found)]
            names = other_names(country) if code == country else ""
            week = week_numbers.setdefault(week_line(code, years), len(week_numbers))
            places.append(
                f"{code}|{names}|{years[0]} {years[-1]}|{' '.join(map(str, used))}|{week}"
            )

    def literal(name: str, lines: Iterable[str]) -> str:
        return f'constexpr char {name}[] = R"table(' + "\n".join(lines) + ')table";\n'

    credit = f"the Python package holidays {package.version} (https://github.com/vacanza/holidays)"
    (HERE / "table.inc").write_text(
        f"// Written by generate.py from {credit}.\n// See LICENSE in this folder.\n"
        + literal("place_table", places)
        + literal("date_table", line_numbers)
        + literal("week_table", week_numbers),
        encoding="utf-8",
    )
    (HERE / "LICENSE").write_text(
        f"emmsp's table of holidays is made from\n{credit},\nunder this MIT licence.\n\n"
        f"{package.read_text('licenses/LICENSE')}\nCONTRIBUTORS:\n\n"
        f"{package.read_text('licenses/CONTRIBUTORS')}",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
