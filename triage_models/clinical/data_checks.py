"""Entries that cannot be true, that are probably a slip, or that no rule could judge."""

import numpy as np

from triage_models.clinical.ages import ADULT_AGE, is_only_a_limit
from triage_models.clinical.arrays import Mask, Values, first_known, known
from triage_models.clinical.burns import revised_baux
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.catalogue.bedside import AVPU, SEX
from triage_models.clinical.catalogue.laboratory import DIFFERENTIAL
from triage_models.clinical.derived import AIR
from triage_models.clinical.flags import children, combinations
from triage_models.clinical.flags.criteria import Meeting
from triage_models.clinical.flags.in_complaint import says
from triage_models.clinical.flags.signs import is_pregnant, most_gcs
from triage_models.clinical.formula import Rule
from triage_models.clinical.units import UREA_PER_BUN

_SCORED_FROM_A_FIELD = ("sbp", "pulse", "respiratory_rate", "spo2", "temperature", "gcs", "lactate")
_MALE = SEX.codes["male"]

# In 10⁹/L. Above these, a count is far more often a low one that was counted per µL.
_MOST_WITHOUT_WBC = {"neutrophils": 100, "lymphocytes": 50, "monocytes": 15, "eosinophils": 15}

# Above these, it is more often the percentage.
_RARE_WITHOUT_WBC = {"neutrophils": 40, "lymphocytes": 8, "monocytes": 4, "eosinophils": 4}


def _only_in_the_complaint(name: str) -> Rule:
    return Rule(
        f"the complaint gives a value for {VARIABLES[name].label}, and the figure counts it only from its own field",
        lambda complaint, value: says(complaint, name) & ~known(value),
        reads=("complaint", name),
    )


def _parts_disagree(gcs: Values, gcs_eye: Values, gcs_verbal: Values, gcs_motor: Values) -> Mask:
    least = first_known(gcs_eye, 1) + first_known(gcs_verbal, 1) + first_known(gcs_motor, 1)
    return (gcs < least) | (gcs > most_gcs(gcs_eye, gcs_verbal, gcs_motor))


def _ratio_disagrees(nlr: Values, neutrophils: Values, lymphocytes: Values) -> Mask:
    # Wide enough for counts that were rounded to one decimal.
    most = (neutrophils + 0.05) / np.maximum(lymphocytes - 0.05, 1e-6)
    least = np.minimum((neutrophils - 0.05) / (lymphocytes + 0.05), 1000)
    return (nlr > 1.5 * most) | (nlr < least / 1.5)


def _differential_is_off(*percentages: Values) -> Mask:
    # Bands, blasts and the like can leave a whole differential well short of 100.
    off: Mask = (np.nansum(percentages, axis=0) > 110) | (np.sum(percentages, axis=0) < 50)
    return off


def _ratio_is_impossible(nlr: Values, neutrophils_pct: Values, lymphocytes_pct: Values) -> Mask:
    """Where only one of the two is known: the other, worked out from the ratio, leaves no room for it."""
    too_high = ~known(neutrophils_pct) & (lymphocytes_pct * (1 + nlr) > 130)
    too_low = ~known(lymphocytes_pct) & (neutrophils_pct * (1 + nlr) > 130 * nlr)
    return too_high | too_low


def _high_without_wbc(limits: dict[str, int], doubt: str, up_to: float = np.inf) -> list[Rule]:
    def rule(cell: str, most: int) -> Rule:
        text = f"{VARIABLES[cell].label} this high {doubt}"
        return Rule(text, lambda count, wbc: (count > most) & (count <= up_to) & ~known(wbc), reads=(cell, "wbc"))

    return [rule(cell, most) for cell, most in limits.items()]


# Possible, but more often a slip. Each is scored, and ends the sentence "Provisional: ...".
QUERIES: tuple[Rule, ...] = (
    Rule("the age is only a limit, and the patient may be much younger", lambda age: is_only_a_limit(age)),
    Rule("Sex is male and Pregnant is yes", lambda sex, pregnant: (sex == _MALE) & (pregnant == 1)),
    Rule(
        "Sex is male and the complaint says pregnant",
        lambda sex, pregnant, complaint: (sex == _MALE) & (pregnant != 1) & says(complaint, "pregnant"),
    ),
    Rule(
        "the complaint says pregnant and Pregnant is no",
        lambda pregnant, complaint: (pregnant == 0) & says(complaint, "pregnant"),
    ),
    Rule(
        "pregnancy is unlikely at this age",
        lambda age, pregnant, complaint: ((age < 9) | (age >= 60)) & is_pregnant(pregnant, complaint),
    ),
    Rule("a pulse under 25 is more often a slip", lambda pulse: (pulse > 0) & (pulse < 25)),
    Rule(
        "a respiratory rate under 4 is more often a slip",
        lambda respiratory_rate: (respiratory_rate > 0) & (respiratory_rate < 4),
    ),
    Rule("an SBP under 30 is more often a slip", lambda sbp: (sbp > 0) & (sbp < 30)),
    Rule("a glucose under 35 mg/dL may have been meant in mmol/L", lambda glucose: glucose < 35),
    Rule("a WBC over 100 ×10⁹/L may have been counted per µL", lambda wbc: wbc > 100),
    *_high_without_wbc(_RARE_WITHOUT_WBC, "may be the percentage, and need a WBC to match", up_to=100),
    Rule(
        "percentages of 1 or less may have been meant as fractions",
        lambda neutrophils_pct, lymphocytes_pct, wbc: (
            (neutrophils_pct + lymphocytes_pct <= 1) | ((lymphocytes_pct < 1) & ~known(neutrophils_pct) & ~known(wbc))
        ),
    ),
    Rule("a D-dimer under 100 ng/mL may have been meant in mg/L", lambda d_dimer: d_dimer < 100),
    Rule("a troponin under 1 ng/L may have been meant in ng/mL", lambda troponin: (troponin > 0) & (troponin < 1)),
    Rule(
        "a urea this far above the creatinine may have been meant in mg/dL",
        # A ratio of BUN to creatinine of 70.
        lambda urea, creatinine, bun: (urea > 25 * creatinine) & (urea > 15) & ~known(bun),
    ),
    Rule("albumin is above total protein", lambda albumin, total_protein: albumin > total_protein),
    Rule("the GCS does not match its parts", _parts_disagree),
    Rule(
        "a part of the GCS is blank, so the figure does not count the others",
        lambda gcs, gcs_eye, gcs_verbal, gcs_motor: ~known(gcs) & (most_gcs(gcs_eye, gcs_verbal, gcs_motor) < 15),
    ),
    Rule("oxygen is flowing and FiO2 is 21%", lambda oxygen_flow, fio2: (oxygen_flow > 0) & (fio2 == AIR)),
    Rule(
        "the oxygen flow is 0 and the patient is on oxygen",
        lambda oxygen_flow, on_oxygen: (oxygen_flow == 0) & (on_oxygen == 1),
    ),
    Rule(
        "so small a flow of oxygen cannot give this FiO2",
        lambda oxygen_flow, fio2: (oxygen_flow > 0) & (oxygen_flow <= 6) & (fio2 > 60),
    ),
    Rule(
        "“Above usual home flow” is yes, without oxygen now or at home",
        lambda oxygen_above_usual, on_oxygen, home_oxygen: (
            (oxygen_above_usual == 1) & ((on_oxygen == 0) | (home_oxygen == 0))
        ),
    ),
    # Each point of FiO2 is 7.13 mmHg of inspired oxygen at sea level.
    Rule("PaO2 is higher than this FiO2 can give", lambda po2, fio2: po2 > 7.13 * fio2),
    Rule("PaO2 is too low for this SpO2, so the sample may be venous", lambda po2, spo2: (po2 < 50) & (spo2 >= 94)),
    Rule("SpO2 is too low for this PaO2", lambda po2, spo2: (po2 >= 80) & (spo2 > 0) & (spo2 < 88)),
    Rule("the lowest SpO2 in 24 h is above the SpO2 now", lambda spo2_min_24h, spo2: spo2_min_24h > spo2),
    Rule(
        "the highest respiratory rate in 24 h is under the rate now",
        lambda respiratory_rate_max_24h, respiratory_rate: respiratory_rate_max_24h < respiratory_rate,
    ),
    Rule(
        "BMI and Obesity disagree",
        lambda bmi, obesity: ((bmi < 25) & (obesity == 1)) | ((bmi >= 35) & (obesity == 0)),
    ),
    Rule(
        "the Brescia score and X-ray infiltrates disagree",
        lambda brescia_score, xray_infiltrates: (
            ((brescia_score > 0) & (xray_infiltrates == 0)) | ((brescia_score == 0) & (xray_infiltrates == 1))
        ),
    ),
    Rule(
        "the revised Baux score is under what the age and the burn's codes give",
        # A code gives the extent to within 5 points only.
        lambda baux, age, icd10: baux < revised_baux(age, icd10) - 10,
    ),
    Rule("NLR does not match the neutrophils and lymphocytes", _ratio_disagrees),
    Rule(
        "NLR does not match the percentages of neutrophils and lymphocytes",
        # With a WBC, the counts follow from the percentages, and are checked themselves.
        lambda nlr, neutrophils_pct, lymphocytes_pct, wbc: (
            _ratio_disagrees(nlr, neutrophils_pct, lymphocytes_pct) & ~known(wbc)
        ),
    ),
    Rule("NLR does not fit the share of neutrophils or lymphocytes", _ratio_is_impossible),
    Rule(
        "the differential does not add up to 100%",
        _differential_is_off,
        reads=tuple(f"{cell}_pct" for cell in DIFFERENTIAL),
    ),
    *map(_only_in_the_complaint, _SCORED_FROM_A_FIELD),
    Rule(
        "the complaint says intubated, and the figure counts it only from its own field",
        lambda complaint, intubated: says(complaint, "intubated") & (intubated != 1),
    ),
)

# Said with every result, and where there is no figure too.
CAUTIONS: tuple[Rule, ...] = (
    Rule(
        "Age is blank, so vital signs are judged as an adult's.",
        lambda age, pulse, respiratory_rate, sbp, temperature: (
            ~known(age) & (known(pulse) | known(respiratory_rate) | known(sbp) | known(temperature))
        ),
    ),
    Rule("Age 0 is taken as a newborn. Give a baby's age in days, weeks or months.", lambda age: age == 0),
    Rule(
        "The pulse is high for this age, though short of a red flag.",
        lambda age, pulse: (pulse >= children.PULSE_2_POINTS_FROM(age)) & (pulse < children.fast_pulse(age)),
    ),
    Rule(
        "The respiratory rate is high for this age, though short of a red flag.",
        lambda age, respiratory_rate: (
            (respiratory_rate >= children.BREATHING_1_POINT_FROM(age))
            & (respiratory_rate < children.BREATHING_FROM(age))
        ),
    ),
    Rule(
        "The SBP is high for this age, though short of a red flag.",
        lambda age, sbp: (sbp >= children.SBP_4_POINTS_FROM(age)) & (sbp < 180),
    ),
    Rule(
        "SpO2 is low for a child, though 90% or more.", lambda age, spo2: (age < ADULT_AGE) & (spo2 >= 90) & (spo2 < 95)
    ),
    Rule(
        "SpO2 is above the target of 88-92% for hypercapnic failure on oxygen.",
        lambda hypercapnic, on_oxygen, spo2: (hypercapnic == 1) & (on_oxygen == 1) & (spo2 > 92),
    ),
    Rule(
        "Under 40, chest pain alone sets no triage level. If it sounds cardiac, it is level 2.",
        lambda age, chest_pain, complaint: (
            (age < 40)
            & ((chest_pain == 1) | complaint.any(lambda item: item.key in ("chest_pain", "chest_discomfort")))
        ),
    ),
    Meeting(
        "Before 20 weeks, spotting alone sets no triage level. With pain, faintness or a heavier loss, it is level 2.",
        combinations.EARLY_SPOTTING,
    ),
)

# Said in the same way, but no reason to doubt a low figure.
REMARKS: tuple[Rule, ...] = (
    Rule("A child's DBP is not checked.", lambda age, dbp: (age < ADULT_AGE) & known(dbp)),
    Rule(
        "Red flags also count the measurements typed in the complaint.",
        lambda complaint: says(complaint, "measurement"),
    ),
)

# One of the values is mistyped, so neither may be scored.
CONTRADICTIONS: tuple[Rule, ...] = (
    Rule("DBP cannot be above SBP", lambda dbp, sbp: dbp > sbp),
    Rule(
        "GCS and AVPU disagree",
        lambda gcs, avpu: (
            ((gcs == 15) & (avpu >= AVPU.codes["P"]))
            | ((gcs >= 13) & (avpu == AVPU.codes["U"]))
            | ((gcs <= 8) & (avpu == AVPU.codes["A"]))
        ),
    ),
    Rule(
        "AVPU says confused, and New confusion says no",
        lambda avpu, confusion: (avpu == AVPU.codes["C"]) & (confusion == 0),
    ),
    Rule(
        "FiO2 and On oxygen disagree: air is 21%",
        # Monitors chart a flow beside their default of 21%, which is a query and no refusal.
        lambda fio2, on_oxygen, oxygen_flow: (
            (((fio2 > AIR) | (oxygen_flow > 0)) & (on_oxygen == 0))
            | ((fio2 == AIR) & (on_oxygen == 1) & ~(oxygen_flow > 0))
        ),
    ),
    Rule(
        "Urea and BUN are one quantity, and disagree",
        lambda urea, bun: np.abs(urea - bun * UREA_PER_BUN) > 0.2 + urea / 20,
    ),
    *(
        Rule(f"{VARIABLES[cell].label} cannot be above WBC", lambda count, wbc: count > wbc, reads=(cell, "wbc"))
        for cell in DIFFERENTIAL
    ),
    *_high_without_wbc(_MOST_WITHOUT_WBC, "need a WBC to match: for a count per µL, type /µL after the number"),
    # The margins are wide: counts are rounded, and a manual differential differs from the analyser's.
    *(
        Rule(
            f"{VARIABLES[cell].label}, their percentage and WBC disagree",
            lambda count, pct, wbc: np.abs(100 * count / wbc - pct) > 20,
            reads=(cell, f"{cell}_pct", "wbc"),
        )
        for cell in DIFFERENTIAL
    ),
    Rule(
        "Neutrophils and lymphocytes add up to more than all the white cells",
        lambda neutrophils_pct, lymphocytes_pct: neutrophils_pct + lymphocytes_pct > 115,
    ),
)
