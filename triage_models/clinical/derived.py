"""Values that follow from others. Each fills blanks only, in this order."""

from collections.abc import Iterable

import numpy as np

from triage_models.clinical.arrays import Values, yes_no
from triage_models.clinical.burns import revised_baux
from triage_models.clinical.catalogue.laboratory import DIFFERENTIAL
from triage_models.clinical.formula import Formula
from triage_models.clinical.units import UREA_PER_BUN

AIR = 21
ON_AIR = {"oxygen_flow": 0, "fio2": AIR}
"""The amounts of oxygen, each with its value for a patient on air."""


def _ratio(neutrophils: Values, lymphocytes: Values) -> Values:
    # No lymphocytes at all is the worst ratio, not a blank.
    return np.minimum(neutrophils / np.maximum(lymphocytes, 1e-6), 1000)


def _estimated_fio2(oxygen_flow: Values) -> Values:
    # The bedside rule of thumb: each litre a minute adds four points to air.
    return np.minimum(AIR + 4 * oxygen_flow, 100)


# The white count is never derived: it would let a lower lymphocyte count lower the risk.
DERIVATIONS: tuple[Formula[Values], ...] = (
    *(Formula(cell, lambda pct, wbc: pct * wbc / 100, reads=(f"{cell}_pct", "wbc")) for cell in DIFFERENTIAL),
    *(Formula(f"{cell}_pct", lambda count, wbc: 100 * count / wbc, reads=(cell, "wbc")) for cell in DIFFERENTIAL),
    Formula("nlr", _ratio),
    Formula("nlr", _ratio, reads=("neutrophils_pct", "lymphocytes_pct")),
    Formula("urea", lambda bun: bun * UREA_PER_BUN),
    Formula("gcs", lambda gcs_eye, gcs_verbal, gcs_motor: gcs_eye + gcs_verbal + gcs_motor),
    Formula("baux", revised_baux),
    Formula("on_oxygen", lambda oxygen_flow: np.where(oxygen_flow > 0, 1, np.nan)),
    Formula("on_oxygen", lambda fio2: yes_no(fio2 > AIR, given=fio2)),
    Formula("on_oxygen", lambda oxygen_flow: np.where(oxygen_flow == 0, 0, np.nan)),
    Formula("fio2", _estimated_fio2),
    Formula("fio2", lambda on_oxygen: np.where(on_oxygen == 0, AIR, np.nan)),
    Formula("xray_infiltrates", lambda brescia_score: yes_no(brescia_score > 0, given=brescia_score)),
    Formula("obesity", lambda bmi: yes_no(bmi >= 30, given=bmi)),
    Formula("confusion", lambda gcs: np.where(gcs < 15, 1, np.nan)),
    Formula("confusion", lambda gcs_eye: np.where(gcs_eye < 4, 1, np.nan)),
    Formula("confusion", lambda gcs_verbal: np.where(gcs_verbal < 5, 1, np.nan)),
    Formula("confusion", lambda gcs_motor: np.where(gcs_motor < 6, 1, np.nan)),
    Formula("confusion", lambda avpu: yes_no(avpu > 0, given=avpu)),
    Formula("confusion", lambda gcs: np.where(gcs == 15, 0, np.nan)),
)


def with_sources(names: Iterable[str]) -> set[str]:
    """These inputs, and all from which one of them can be derived."""
    found = set(names)
    for derivation in reversed(DERIVATIONS):
        if derivation.name in found:
            found.update(derivation.inputs)
    return found
