"""Each injury's share of survivors, for ICISS and for the trauma model's weights."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from triage_models.clinical.icd10.injury import injury_of
from triage_models.clinical.icd10.titles import SURVIVAL, titles
from triage_models.rebuild.icd10_titles import write_table

# A code's own patients outweigh its kind of injury once this many of them would be expected to die.
_PRIOR_DEATHS = 5

# "Unspecified" and "multiple" are how a record codes those who died before a scan. At the bedside they say no more than
# one injury of their category, or three.
_VAGUE = {"9": 1, "7": 3}

# Codes that the tables lack or misjudge, by their start, with the nearest that they have. Model-labelled.
_JUDGED_AS = {
    "S06A1": ("S061",),
    "S06A": ("S061", "S065"),
    "S18|S281|S383": ("S351",),
    "S316": ("S213", "S368"),
    "T040": ("S071", "S062"),
    "T04[17]|T065": ("S277", "S367"),
    "T04|T79[56A]": ("S770", "S771", "S772"),
    "T05|T096": ("S480", "S780", "S781"),
    "T060": ("S062", "S141"),
    "T061|T093": ("S141", "S241"),
    "T063": ("S451", "S750"),
    "T08": ("S220", "S320"),
    "T12": ("S723", "S822"),
    "T17[345]|T791": ("S274", "S275"),
    "T1[5-9]|T26": ("S050", "S051"),
    "T27[4-7]|T28[1267]": ("T270", "T271", "T272", "T273"),
    "T790": ("S253", "S254"),
    "T794": ("S355", "S359"),
    **{f"T32{tenths}": (f"T31{tenths}",) for tenths in range(10)},
}


def judged_as(code: str) -> tuple[str, ...]:
    return next((nearest for start, nearest in _JUDGED_AS.items() if re.match(start, code)), ())


def death_rates(table: pd.DataFrame, international_share: float = 1) -> pd.Series:
    """For every three- and four-character code: the three sources pooled, and drawn towards injuries of its kind."""
    families = table[table.index.str.len() == 4]
    counted = pd.DataFrame(
        {
            count: families[f"us_{count}"] + international_share * families[f"international_{count}"]
            for count in ("patients", "deaths")
        }
    )
    codes = sorted({*(code.replace(".", "") for code in titles()), *counted.index, "S06A1"})
    counts = counted.reindex(codes).fillna(0)

    injuries = [injury_of(code) for code in codes]
    flagged = np.array([bool(injury.red_flag) for injury in injuries])
    of_kind = counts.groupby([flagged, np.array([injury.nature for injury in injuries])]).transform("sum")
    prior = _shrunk(of_kind, counts["deaths"].sum() / counts["patients"].sum())

    counts.update(counted.groupby(counted.index.str[:3]).sum())
    for code in filter(judged_as, codes):
        counts.loc[code] = counted.loc[list(judged_as(code))].sum()
    rates = _shrunk(counts, prior)
    for code in codes:
        if code.startswith(("S", "T14")) and code[3:] in _VAGUE:
            rates[code] = min(rates[code], _VAGUE[code[3:]] * rates[code[:3]])
    return rates


def _shrunk(counts: pd.DataFrame, prior: pd.Series | float) -> pd.Series:
    return (counts["deaths"] + _PRIOR_DEATHS) / (counts["patients"] + _PRIOR_DEATHS / prior)


def write_survival(table: pd.DataFrame, assets: Path) -> None:
    lines = ["# Written by `triage-models rebuild`: undotted code, smoothed share of survivors. See NOTICE."]
    write_table(assets, SURVIVAL, lines + [f"{code}\t{1 - rate:.4f}" for code, rate in death_rates(table).items()])
