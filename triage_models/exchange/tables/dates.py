"""Dates, as spreadsheets and statistics programs write them."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache

import pandas as pd
from dateutil import parser

from triage_models.clinical.variables import LONGEST_VALUE
from triage_models.exchange.tables.blanks import is_missing

ORDERS = ("dmy", "mdy", "ymd")

# SAS puts a colon between the date and the time.
TIME_OF_DAY = r"(?:T|,?\s+)\d{1,2}:\d\d.*$|:\d\d:\d\d:\d\d$"
_THREE_NUMBERS = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d)\.?")
_SPREADSHEET_DAY = re.compile(r"(\d{5})([.,]\d*)?")


def date_text(cell: object) -> str:
    """Without its time of day. Empty for any blank."""
    if pd.isna(cell) is True or is_missing(cell):
        return ""
    return re.sub(TIME_OF_DAY, "", str(cell).strip()[:LONGEST_VALUE])


@lru_cache(100_000)
def read_date(text: str, order: str, whole: bool = True) -> date | None:
    """`order` is for three numbers, as in 01/02/24. Unless it must be `whole`, a month alone is its first day."""
    try:
        if numbers := _THREE_NUMBERS.fullmatch(text):
            parts = dict(zip(order, numbers.groups(), strict=True))
            year = "%Y" if len(parts["y"]) == 4 else "%y"
            return datetime.strptime(f"{parts['d']} {parts['m']} {parts['y']}", f"%d %m {year}").date()
        if serial := _SPREADSHEET_DAY.fullmatch(text):
            return date(1899, 12, 30) + timedelta(int(serial[1]))
        if re.fullmatch(r"\d{4}-\d\d-\d\d|\d{8}", text):
            return date.fromisoformat(text)
        # The parser fills what a text lacks from a default, which two different defaults show up.
        defaults = datetime(2001, 1, 1), datetime(2003, 3, 3 if whole else 1)
        first, second = (parser.parse(text, default=default, ignoretz=True) for default in defaults)
    except (ValueError, OverflowError):
        return None
    # Six bare digits could be a month or a day, in any order.
    return first.date() if first == second and first.year >= 1900 and not text.isdigit() else None
