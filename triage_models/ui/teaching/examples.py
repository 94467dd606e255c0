"""Fictional patients, each with a teaching point and the test of whether the served model bears it out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from triage_models.inference.assessment import Assessment

Inputs = Mapping[str, str]

# A difference that a class cannot see on the screen teaches nothing.
_CLEARLY = 1.25


@dataclass(frozen=True)
class Example:
    title: str
    story: str
    values: Inputs
    sweep: str
    twist: str
    """What the one-tap change is called."""
    twisted: Inputs
    point: str
    holds: Callable[[Assessment, Assessment], bool]
    """Whether the point is true, given the patient before and after the twist."""
    is_failure: bool = False


def _rises(before: Assessment, after: Assessment, times: float = _CLEARLY) -> bool:
    return after.risk > times * before.risk


def _below_average(patient: Assessment) -> bool:
    return _CLEARLY * patient.risk < patient.baseline


def _longest_bar(patient: Assessment) -> str | None:
    return patient.headline.bars[0].input


def _stage(patient: Assessment) -> str | None:
    return patient.stage.now if patient.stage else None


def _values(**values: object) -> Inputs:
    return {name: str(value) for name, value in values.items()}


_NORMAL_VITALS = _values(sbp=128, dbp=78, pulse=76, respiratory_rate=16, spo2=98, temperature=36.8)
_INFLAMED = _values(crp=140, ldh=460, d_dimer=1800, wbc=9, neutrophils=7.6, lymphocytes=0.7)
_QUIET_BLOODS = _values(crp=12, ldh=210, d_dimer=400, wbc=6, neutrophils=3.8, lymphocytes=1.6)

# fmt: off
EXAMPLES: Mapping[str, tuple[Example, ...]] = {
    "critical-illness": (
        Example(
            "Fever and confusion", "A woman of 78 has been feverish and muddled since yesterday.",
            _values(age=78, sex="female", complaint="fever, confusion", sbp=92, dbp=54, pulse=118, respiratory_rate=26,
                    spo2=92, temperature=38.9),
            "sbp", "Give her normal vitals", _NORMAL_VITALS,
            "Moderate findings add up. No vital sign is extreme, yet together they multiply her risk several times.",
            lambda ill, well: ill.band == "high" and _rises(well, ill, 3),
        ),
        Example(
            "Heart attack, normal vitals", "A woman of 46 feels sick and has heartburn. Her ECG will show an infarct.",
            {**_values(age=46, sex="female", complaint="nausea, heartburn"), **_NORMAL_VITALS},
            "age", "Chart it as chest pain", _values(complaint="chest pain"),
            "She scores below average, and nothing flags her. The words “chest pain” raise a red flag, but that is a "
            "rule and not the model. A low figure rules nothing out.",
            lambda vague, named: _below_average(vague) and not vague.red_flags and bool(named.red_flags),
            is_failure=True,
        ),
        Example(
            "Same vitals, other words", "A man of 70 has a sore ankle and normal vitals.",
            {**_values(age=70, sex="male", complaint="ankle pain"), **_NORMAL_VITALS},
            "pulse", "Make it slurred speech", _values(complaint="slurred speech"),
            "The complaint knows what the vitals do not. Change only the words, and the risk is several times higher.",
            lambda ankle, speech: _rises(ankle, speech, 3),
        ),
        Example(
            "Vitals not yet taken", "A man of 64 is short of breath. Nobody has measured anything yet.",
            _values(age=64, sex="male", complaint="shortness of breath"),
            "spo2", "Take his vitals", _values(sbp=96, pulse=124, respiratory_rate=32, spo2=84),
            "A blank is not a normal value, and not a warning either. The figure is provisional, and far below the one "
            "that his vitals give.",
            lambda blank, taken: blank.provisional and not taken.provisional and _rises(blank, taken, 2),
            is_failure=True,
        ),
    ),
    "trauma": (
        Example(
            "Fall from a ladder", "A man of 67 has a subdural haemorrhage and broken ribs. He is still alert.",
            _values(setting="major", age=67, sex="male", mechanism="fall", icd10="S06.5, S22.4", gcs=15, sbp=112,
                    pulse=98, spo2=95),
            "gcs", "His GCS falls to 5", _values(gcs=5),
            "Consciousness weighs most. With the same injuries and vitals, coma gives the longest bar and a far higher "
            "risk.",
            lambda alert, coma: _longest_bar(coma) == "gcs" and _rises(alert, coma, 1.5),
        ),
        Example(
            "One fracture, two settings", "A well woman of 30 has broken her wrist.",
            _values(setting="ed", age=30, sex="female", mechanism="fall", icd10="S52.5", gcs=15, sbp=124, pulse=76),
            "setting", "Score her as major trauma", _values(setting="major"),
            "A risk belongs to a population. Scored among people admitted with major trauma, the same wrist looks over "
            "ten times as deadly. The model cannot tell that you chose the wrong setting.",
            lambda ed, major: _rises(ed, major, 10),
            is_failure=True,
        ),
        Example(
            "Stab wound, looks well", "A man of 24 walks in with a stab wound to the chest and normal vitals.",
            _values(setting="ed", age=24, sex="male", mechanism="penetrating", icd10="S21.1", gcs=15, sbp=124,
                    pulse=88),
            "sbp", "The heart is injured too", _values(icd10="S21.1, S26.0"),
            "The model knows only the injuries found so far. The figure is a few in 100 at most, and rises once the "
            "wound to the heart is entered. The red flag does not wait.",
            lambda wound, heart: wound.risk < 0.04 and bool(wound.red_flags) and _rises(wound, heart),
            is_failure=True,
        ),
        Example(
            "Bumped head at 82", "A woman of 82 has tripped and bruised her scalp.",
            _values(setting="ed", age=82, sex="female", mechanism="slip", icd10="S00.0", gcs=15, sbp=142, pulse=72),
            "age", "She takes an anticoagulant", _values(anticoagulated="yes"),
            "No cohort recorded anticoagulants, so the figure does not move at all. Only the red flag knows.",
            lambda off, on: off.risk == on.risk and not off.red_flags and bool(on.red_flags),
            is_failure=True,
        ),
    ),
    "bs-ewm": (
        Example(
            "Same bloods, two ages", "A man of 38 is admitted with COVID-19 and marked inflammation.",
            {**_values(age=38, sex="male"), **_INFLAMED},
            "age", "Make him 84", _values(age=84),
            "Age outweighs any one blood test. The same results carry more than twice the risk at 84.",
            lambda young, old: _longest_bar(young) == _longest_bar(old) == "age" and _rises(young, old, 2),
        ),
        Example(
            "Quiet bloods, low oxygen", "A man of 55 with COVID-19 has nearly normal blood tests.",
            {**_values(age=55, sex="male", spo2=97), **_QUIET_BLOODS},
            "crp", "His SpO2 falls to 82%", _values(spo2=82),
            "This model does not look at the patient's breathing. His figure stays below average at an SpO2 of 82%, "
            "and only the red flag changes.",
            lambda pink, blue: pink.risk == blue.risk and _below_average(blue) and bool(blue.red_flags),
            is_failure=True,
        ),
        Example(
            "A borrowed bar", "A woman of 66 with COVID-19 has a nearly clear chest X-ray.",
            _values(age=66, sex="female", crp=70, ldh=320, d_dimer=800, lymphocytes=1, brescia_score=2),
            "brescia_score", "Both lungs turn white", _values(brescia_score=16),
            "The X-ray score moves the risk a long way, but no open cohort had it. Its bar comes from the literature, "
            "and no hold-out tested it.",
            lambda clear, white: _rises(clear, white, 2)
            and any("from the literature" in bar.label for bar in white.headline.bars),
        ),
        Example(
            "Results still pending", "A man of 72 with COVID-19 has only his white count back.",
            _values(age=72, sex="male", wbc=9),
            "ldh", "The results arrive", _values(crp=260, ldh=720, d_dimer=5000, neutrophils=8.2, lymphocytes=0.4),
            "Blanks are not normal results. The first figure is provisional, and his results raise it.",
            lambda pending, back: pending.provisional and not back.provisional and _rises(pending, back),
            is_failure=True,
        ),
    ),
    "covid-severity": (
        Example(
            "One point of SpO2", "A woman of 58 has COVID-19 pneumonia and an SpO2 of 94% on air.",
            _values(age=58, sex="female", spo2=94, respiratory_rate=20, on_oxygen="no", xray_infiltrates="yes"),
            "spo2", "Her SpO2 reads 93%", _values(spo2=93),
            "A stage is a definition, not a prediction. One point of SpO2 turns moderate into severe, while "
            "ventilation, intensive care or death stays unlikely.",
            lambda above, below: (_stage(above), _stage(below)) == ("C", "D") and below.risk < 0.3,
        ),
        Example(
            "Oxygen seems to harm", "A man of 66 with COVID-19 has an SpO2 of 96% on air.",
            _values(age=66, sex="male", spo2=96, respiratory_rate=22, fio2=21),
            "fio2", "He needs 60% oxygen for it", _values(fio2=60),
            "More oxygen gives a much higher risk, because sicker people are given more. Turning it down would lower "
            "the figure and harm the patient.",
            lambda air, oxygen: _rises(air, oxygen, 2),
            is_failure=True,
        ),
        Example(
            "Breathing not assessed", "A man of 74 with COVID-19 has had only his pulse and temperature taken.",
            _values(age=74, sex="male", pulse=92, temperature=38.2),
            "respiratory_rate", "Assess his breathing", _values(spo2=86, respiratory_rate=32, on_oxygen="no"),
            "The findings that define the severe stage are blank, so his stage is not known. He was severe all along.",
            lambda blank, seen: (_stage(blank), _stage(seen)) == ("not known", "D") and blank.provisional,
            is_failure=True,
        ),
    ),
    "covid-mortality": (
        Example(
            "Hypoxic at 81", "A man of 81 with COVID-19 is breathless, with an SpO2 of 88% on air.",
            _values(age=81, sex="male", spo2=88, fio2=21, respiratory_rate=28, confusion="no", crp=160, urea=9),
            "spo2", "Give him easy breathing", _values(spo2=97, respiratory_rate=16),
            "Age and breathing act together. He is in the high band, and easy breathing at the same age gives a "
            "clearly lower risk.",
            lambda hypoxic, easy: hypoxic.band == "high" and _rises(easy, hypoxic),
        ),
        Example(
            "Young and very ill", "A man of 34 with COVID-19 is breathless, with an SpO2 of 88% on air.",
            _values(age=34, sex="male", spo2=88, fio2=21, respiratory_rate=28, confusion="no", crp=160, urea=5),
            "age", "Make him 81", _values(age=81),
            "He scores below average, yet needs oxygen now. The model learned from people who were treated, so a low "
            "risk of death is not a low need for care.",
            lambda young, old: _below_average(young) and bool(young.red_flags) and _rises(young, old, 2),
            is_failure=True,
        ),
        Example(
            "Same SpO2, more oxygen", "A woman of 68 with COVID-19 has an SpO2 of 95% on air.",
            _values(age=68, sex="female", spo2=95, fio2=21, respiratory_rate=22, crp=90),
            "fio2", "She needs 60% oxygen for it", _values(fio2=60),
            "An SpO2 means little without the oxygen behind it. The oxygen marks worse lungs; it does not cause the "
            "higher risk.",
            lambda air, oxygen: _rises(air, oxygen, 1.5),
        ),
        Example(
            "Only an SpO2", "A man of 72 with COVID-19 is handed over with “sats 95”, and nothing more.",
            _values(age=72, sex="male", spo2=95),
            "crp", "Fill in the rest", _values(fio2=50, respiratory_rate=30, crp=220, urea=16),
            "One good number hides the rest. The figure is provisional, and the full picture more than doubles it.",
            lambda bare, full: bare.provisional and not full.provisional and _rises(bare, full, 2),
            is_failure=True,
        ),
    ),
}
# fmt: on
