"""Age, from a date of birth and the date of the visit."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from dateutil.relativedelta import relativedelta

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.units import DAYS_PER_YEAR
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.cells import Distinct
from triage_models.exchange.tables.dates import date_text, read_date
from triage_models.exchange.tables.values.parser import Parsed

_ORDERS = ("dmy", "mdy")
OLDEST = 120
INFANCY = 2
"""Below this age days count. From it, an age is in completed years, as a person would type it."""


def date_orders(cells: Iterable[object]) -> tuple[str, ...]:
    """The orders of day and month that read the most of these dates."""
    texts = [date_text(cell) for cell in cells]
    counts = {order: sum(read_date(text, order) is not None for text in texts) for order in _ORDERS}
    return tuple(order for order, count in counts.items() if count == max(counts.values()))


def is_a_date(cell: object) -> bool:
    return any(read_date(date_text(cell), order) for order in _ORDERS)


def parse_ages(births: "pd.Series[Any]", visits: "pd.Series[Any]", orders: tuple[str, ...]) -> Parsed:
    pairs = pd.Series(list(zip(map(date_text, births), map(date_text, visits), strict=True)), dtype=object)
    distinct = Distinct.of(pairs)
    ages, refusals = np.full(len(distinct.values), np.nan), {}
    for place, (birth, visit) in enumerate(distinct.values.tolist()):
        try:
            ages[place] = _age(birth, visit, orders) if birth else np.nan
        except InputError as error:
            refusals[place] = [error.with_traceback(None)]
    return Parsed({"age": ages[distinct.index]}, refusals, distinct.index)


def _age(birth: str, visit: str, orders: tuple[str, ...]) -> float:
    def refusal(reason: str) -> InputError:
        return VARIABLES["age"].error(f"born {birth}, seen {visit or '?'}", reason)

    ages = set()
    for order in orders:
        born, seen = read_date(birth, order), read_date(visit, order)
        if not born or not seen:
            raise refusal(f"has no age, as {quoted(visit if born else birth)} is not a date. Write it as 2024-03-31.")
        has_short_year = not re.search(r"\d{4}", birth)
        if has_short_year and born > seen:
            born -= relativedelta(years=100)
        years = seen.year - born.year - ((seen.month, seen.day) < (born.month, born.day))
        if has_short_year and years + 100 <= OLDEST:
            raise refusal(f"could be {years} or {years + 100} years. Write the year of birth in full.")
        if not 0 <= years <= OLDEST:
            raise refusal("is not a possible age. Check both dates.")
        ages.add(years if years >= INFANCY else (seen - born).days / DAYS_PER_YEAR)
    if len(ages) > 1:
        raise refusal("depends on whether the day or the month comes first. Write dates as 2024-03-31.")
    return ages.pop()
