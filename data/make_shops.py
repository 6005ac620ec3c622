#!/usr/bin/env python3
"""Writes the made-up tables shops.csv and budget.xlsx into a folder, by default this one.

It needs XlsxWriter. The seed is fixed, and only random() is drawn, whose sequence Python keeps
the same in every release.
"""

import csv
import datetime
import math
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import xlsxwriter

FIRST_DAY = datetime.date(2023, 1, 1)
LAST_SALES = datetime.date(2024, 12, 31)
LAST_PLANNED = datetime.date(2025, 3, 31)
FISCAL_YEAR_START = datetime.date(2024, 4, 1)

STORE_SIZES = {"north": 1.0, "south": 1.6}
BUDGET_OVER_EXPECTED = {"north": 0.99, "south": 1.01}
WEEKDAY_SHAPE = [0.85, 0.85, 0.9, 0.95, 1.15, 1.45, 0.85]
PROMOTION_LIFT = 1.3
YEARLY_GROWTH = 1.06


class Item(NamedTuple):
    name: str
    price: float
    daily_units: float  # In the north store, at that price.
    elasticity: float
    winter_lift: float


ITEMS = [
    Item("coffee", 8.0, 40, -1.8, 0.1),
    Item("tea", 4.0, 22, -1.4, 0.3),
    Item("teapot", 25.0, 0.5, -2.0, 0.3),
]


class Day(NamedTuple):
    date: datetime.date
    price: float
    promo: int
    expected_units: float


def poisson(draws: random.Random, mean: float) -> int:
    count, product = 0, draws.random()
    while product > math.exp(-mean):
        count, product = count + 1, product * draws.random()
    return count


def days_of(draws: random.Random, store: str, item: Item) -> Iterator[Day]:
    """Prices and promotions change on Mondays. The level drifts, and always returns."""
    share_of_price, promo, drift = 1.0, 0, 0.0
    for age in range((LAST_PLANNED - FIRST_DAY).days + 1):
        date = FIRST_DAY + datetime.timedelta(age)
        if date.weekday() == 0:
            promo = int(draws.random() < 0.15)
            share_of_price = [1, 1, 1, 1, 1.1, 0.9, 0.9, 0.8][int(8 * draws.random())]
        if date > LAST_SALES:  # A further cut of a tenth then stays within the history's prices.
            share_of_price = max(share_of_price, 0.9)
        drift = 0.97 * drift + 0.06 * (draws.random() - 0.5)
        season = 1 + item.winter_lift * math.cos(2 * math.pi * age / 365.25)
        usual = STORE_SIZES[store] * item.daily_units * YEARLY_GROWTH ** (age / 365.25)
        lift = share_of_price**item.elasticity * PROMOTION_LIFT**promo
        expected = usual * season * WEEKDAY_SHAPE[date.weekday()] * lift * math.exp(drift)
        yield Day(date, item.price * share_of_price, promo, expected)


def write_budget(path: Path, revenue: Counter[tuple[str, datetime.date]]) -> None:
    with xlsxwriter.Workbook(path) as book:
        book.set_properties({"created": datetime.datetime(2024, 3, 1)})  # For the same bytes.
        sheet = book.add_worksheet("Budget")
        sheet.set_column(1, 1, 10, book.add_format({"num_format": "mmm yyyy"}))
        sheet.write_row(0, 0, ["store", "month", "budget"])
        for row, ((store, month), amount) in enumerate(revenue.items(), 1):
            sheet.write_row(row, 0, [store, month, round(amount * BUDGET_OVER_EXPECTED[store], -2)])


def main(folder: Path) -> None:
    draws = random.Random(1)
    revenue: Counter[tuple[str, datetime.date]] = Counter()
    with (folder / "shops.csv").open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["date", "store", "item", "units", "price", "promo"])
        for store in STORE_SIZES:
            for item in ITEMS:
                for day in days_of(draws, store, item):
                    units = poisson(draws, day.expected_units) if day.date <= LAST_SALES else ""
                    table.writerow(
                        [day.date, store, item.name, units, f"{day.price:.2f}", day.promo]
                    )
                    if day.date >= FISCAL_YEAR_START:
                        revenue[store, day.date.replace(day=1)] += round(
                            day.expected_units * day.price
                        )
    write_budget(folder / "budget.xlsx", revenue)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
