"""What several declarations have in common."""

import numpy as np

from triage_models.calculators.declaration import Outcome, StandIn
from triage_models.clinical.arrays import first_known
from triage_models.clinical.catalogue.bedside import TRIAGE_LEVEL
from triage_models.clinical.formula import Rule
from triage_models.clinical.red_flags import is_pregnant

VITALS = ("sbp", "dbp", "pulse", "respiratory_rate", "spo2", "temperature")

DEATH_IN_HOSPITAL = Outcome("death", "Death in hospital", "die in hospital")

PREGNANCY = Rule("Pregnant: vitals and blood tests read differently, and the model knows nothing of it.", is_pregnant)
SEDATION = Rule("Intubated: enter the GCS from before sedation.", lambda intubated: intubated == 1)

COVID_CAVEAT = (
    "It describes people admitted with COVID-19, not everyone who tests positive. The shipped model's patients fell "
    "ill before Omicron and nearly all were unvaccinated, so today's risks are lower."
)
COVID_NOT_FOR = "children, people who are well enough to go home, or decisions to limit treatment"

# A typical GCS for each of A, C, V, P and U, then a blank.
_TYPICAL_GCS = np.array([15, 14, 12, 8, 3, np.nan])

GCS_FROM_AVPU = StandIn("gcs", lambda gcs, avpu: first_known(gcs, _TYPICAL_GCS[first_known(avpu, -1).astype(int)]))

# NHAMCS records no GCS, so its triage level carries consciousness. KTAS and CTAS make a GCS of 8 or less level 1, and
# one of 9 to 13 level 2; ESI does the same for an unresponsive and a lethargic patient.
LEVEL_FROM_GCS = StandIn(
    "triage_level",
    lambda triage_level, gcs: np.fmin(
        triage_level, np.where(gcs <= 8, TRIAGE_LEVEL.codes["1"], np.where(gcs <= 13, TRIAGE_LEVEL.codes["2"], np.nan))
    ),
)
