"""TITCO: patients admitted with trauma to four Indian university hospitals."""

import re
from pathlib import Path

import pandas as pd

from triage_models.rebuild.cohorts.cohort import Cohort
from triage_models.rebuild.cohorts.columns import injury_codes, renamed, yes_no

_FILE = "titco-I-full-restored.csv"

# Codes from an operation are not known in the emergency department.
_CODE_COLUMNS = r"^(e|xray|fast|ct)_\d+_icd$"
_NOT_A_CODE = re.compile(r"\b999\b")
_SKIN_BURN = re.compile(r"T(2[0-59]|3[01])\S*")

_MECHANISMS = {
    "Fall": "fall",
    "Burn": "burn",
    "Assault": "struck",
    "Railway injury": "other_traffic",
    # The hospitals recorded the kinds of road user differently.
    "Road traffic injury": "unspecified_traffic",
    "Other": "other",
}


def read(folder: Path) -> pd.DataFrame:
    table = pd.read_csv(folder / _FILE, dtype=str, encoding="latin-1").replace({"age": {">89": "90"}})
    patients = renamed(
        table,
        {
            "age": "age",
            "pulse": "hr_1",
            "respiratory_rate": "rr_1",
            "sbp": "sbp_1",
            "spo2": "spo2_1",
            "gcs": "gcs_t_1",
            "seqn": "seqn",
        },
    )
    mechanism = table["moi"].str.replace(r" \(.*", "", regex=True).map(_MECHANISMS)
    code_cells = table.filter(regex=_CODE_COLUMNS).fillna("").to_numpy().tolist()
    death = yes_no(table, "died")
    hours = (_moment(table, "dodd", "todd") - _arrival(table)).dt.total_seconds() / 3600
    return patients.assign(
        sex=table["sex"].str.lower(),
        on_oxygen=yes_no(table, "spo2_o2_1"),
        ambulance=table["mot"].eq("Ambulance").astype(float).where(table["mot"].notna()),
        mechanism=mechanism.mask(table["ti"].eq("Penetrating") & mechanism.ne("burn"), "penetrating"),
        intent=table["moi"].map({"Assault": "assault"}),
        icd10=pd.Series(_injuries(" ".join(cells)) for cells in code_cells),
        death=death,
        death_24h=death.mask(death.eq(1), hours.le(24).astype(float).where(hours.notna())),
        site=table["hos"],
    )


def _injuries(cells: str) -> str | None:
    """One burn is one injury. Some records add a code, and an extent, for each part of the body that it covers."""
    codes = injury_codes(_NOT_A_CODE.sub("", cells))
    if codes and (extents := re.findall(r"T31\S*", codes)):
        return " ".join([*_SKIN_BURN.sub("", codes).split(), max(extents)])
    return codes


def _arrival(table: pd.DataFrame) -> pd.Series:
    return _moment(table, "doar", "toar").fillna(_moment(table, "doa", "toa"))


def _moment(table: pd.DataFrame, date: str, time: str) -> pd.Series:
    # In seconds, because the shifted dates go beyond the range of nanosecond timestamps.
    return (table[date] + " " + table[time]).astype("datetime64[s]")


COHORT = Cohort(
    name="titco",
    title="TITCO",
    description="Patients admitted with trauma to four Indian university hospitals, 2013-15.",
    citation="TITCO collaborators 2020, doi:10.5281/zenodo.7832819",
    terms=(
        "CC BY 4.0, and the consortium's data sharing policy: research use, and no figures for single hospitals. "
        "The TITCO research consortium provided the data, funded by the Swedish National Board of Health and Welfare "
        "and the Laerdal Foundation for Acute Care Medicine."
    ),
    files=(_FILE,),
    limits=(
        "TITCO holds admitted patients only and excludes isolated limb injuries; 71% were transferred in.",
        "The copy of TITCO used had lost each patient's first external injury code. It is the published code for 1,000 "
        "patients, model-labelled from the injury's text for 4,063, and still missing for 4,738; 6,199 had no such "
        "injury. Against the published sample, 218 of 218 labels from identical text were right, and 44 of 58 from a "
        "burn's percentage.",
        "TITCO's patients who died early have fewer injury codes, because they never reached CT.",
        "Where a TITCO patient has several codes for a burn of the skin, only the largest extent is kept.",
        "TITCO records no intent but assault, and all its road users are pooled.",
    ),
    read=read,
)
