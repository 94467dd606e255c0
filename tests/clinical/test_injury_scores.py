import pytest

from triage_models import classic_scores
from triage_models.clinical.icd10 import read_codes
from triage_models.clinical.icd10.titles import titles

HURT = {"age": 40, "gcs": 7, "sbp": 80, "respiratory_rate": 32, "iss": 25, "mechanism": "car"}


def iciss(codes):
    return classic_scores(icd10=codes)["iciss"].value


def triss(**changes):
    return classic_scores(**HURT | changes)["triss"]


def test_iciss_multiplies_the_survival_of_each_injury():
    assert iciss("S06.5, s065x0a, S22.4") == pytest.approx(iciss("S06.5") * iciss("S22.4"), abs=1e-4)
    assert iciss("S72.301A S72.302A") == pytest.approx(iciss("S72.3") ** 2, abs=1e-4)


def test_iciss_is_that_of_admitted_patients():
    assert iciss("S93.4") > 0.995 > iciss("S22.4") > iciss("S22.5") > 0.92 > iciss("S06.5") > 0.85 > iciss("T31.4")
    assert iciss("S06.5X7A") == iciss("S06.5")


def test_every_code_has_some_risk_and_some_survivors():
    assert all(0.2 < read_codes(code).codes[0].survival < 1 for code in titles())


# By hand: RTS is 0.9368 * 2 + 0.7326 * 3 + 0.2908 * 3 = 4.9438.
@pytest.mark.parametrize(
    ("changes", "survival"),
    [({}, 0.8115), ({"age": 54.9}, 0.8115), ({"age": 55}, 0.4296), ({"mechanism": "stab"}, 0.6788)],
)
def test_triss(changes, survival):
    assert triss(**changes).value == pytest.approx(survival, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "ends"), [("age", (20, 80)), ("mechanism", ("car", "stab")), ("gcs", (3, 15)), ("sbp", (0, 120))]
)
def test_a_blank_gives_the_range_of_triss(name, ends):
    result = triss(**{name: None})
    assert (result.value, [result.low, result.high]) == (None, sorted(triss(**{name: end}).value for end in ends))


def test_triss_says_why_it_is_not_given():
    assert "ISS" in triss(iss=None).note
    assert "blunt or penetrating" in triss(mechanism="burn").note


def test_a_chance_of_survival_is_not_rounded_to_certainty():
    assert classic_scores(icd10="S82.2")["iciss"].text.startswith("0.99")
