"""The tables of the R package icdpicr2: what millions of other patients say of each ICD-10 injury code."""

import warnings
from pathlib import Path

import pandas as pd
import rdata

from triage_models.rebuild.cohorts.cohort import Cohort

_TABLES = ("i10_map_sev", "i10_map_iciss")
_EFFECTS = {"TQIPeffect": "registry_effect", "NISeffect": "hospital_effect"}
# In place of a count, where the share of survivors was copied from a neighbouring code.
_NOT_COUNTED = 999_999


def read(folder: Path) -> pd.DataFrame:
    """One row for each undotted code. Patients and deaths are those of its first four characters."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Missing constructor for R class")
        effects, survival = (rdata.read_rda(folder / f"{name}.rda")[name].set_index("dx") for name in _TABLES)
    us, international = _counts(survival, "TQP") + _counts(survival, "NIS"), _counts(survival, "int")
    table: pd.DataFrame = effects[list(_EFFECTS)].rename(columns=_EFFECTS)
    return table.join([us.add_prefix("us_"), international.add_prefix("international_")]).rename(index=str)


def _counts(survival: pd.DataFrame, source: str) -> pd.DataFrame:
    patients = survival[f"tot_{source}"].replace(_NOT_COUNTED, 0).fillna(0)
    return pd.DataFrame({"patients": patients, "deaths": patients * (1 - survival[f"dsp_{source}"].fillna(1))})


COHORT = Cohort(
    name="injury-tables",
    title="icdpicr2's injury tables",
    description=(
        "No patients, but figures for each ICD-10 injury code: its effect on death in a US trauma registry and in US "
        "hospital stays of 2020, and its share of survivors there and in seven countries' admissions."
    ),
    citation="Clark and Black, R package icdpicr2 2.1.1; its international figures are from Gedeborg et al. 2014",
    terms="MIT licence.",
    files=tuple(f"{name}.rda" for name in _TABLES),
    limits=(
        "The injury tables describe admitted patients of every age, by their diagnoses at discharge. An injury that "
        "is only suspected counts as if it were proven.",
    ),
    read=read,
)
