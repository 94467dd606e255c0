"""What several declarations have in common."""

import numpy as np

from triage_models.calculators.declaration import Outcome
from triage_models.calculators.features import StandIn
from triage_models.clinical.flags.signs import is_pregnant
from triage_models.clinical.formula import Rule

VITALS = ("sbp", "dbp", "pulse", "respiratory_rate", "spo2", "temperature")

DEATH_IN_HOSPITAL = Outcome("death", "Death in hospital", "die in hospital")

PREGNANCY = Rule("Pregnant: vitals and blood tests read differently, and the model knows nothing of it.", is_pregnant)
SEDATION = Rule("Intubated: enter the GCS from before sedation.", lambda intubated: intubated == 1)
OXYGEN_UNKNOWN = Rule(
    "the patient is on oxygen, and neither the flow nor FiO2 is entered",
    lambda on_oxygen, home_oxygen, fio2: (on_oxygen == 1) & (home_oxygen != 1) & np.isnan(fio2),
)

# A typical GCS for each.
GCS_FROM_AVPU = StandIn("gcs", "avpu", ("A", "C", "V", "P", "U"), (15, 14, 12, 8, 3))
