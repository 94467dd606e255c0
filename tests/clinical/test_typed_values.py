from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage_models import InputError
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.units import plain_spelling
from triage_models.clinical.variables import Choice, Number, is_blank
from triage_models.errors import UnitError

NUMBERS = [variable for variable in VARIABLES.values() if isinstance(variable, Number)]
CHOICES = [variable for variable in VARIABLES.values() if isinstance(variable, Choice)]


@pytest.mark.parametrize(
    ("name", "typed", "amount"),
    [
        ("temperature", "38,5", 38.5),
        ("temperature", " 101.3 °f ", 38.5),
        ("temperature", "101,3F", 38.5),
        ("temperature", "38.5 ℃", 38.5),
        ("procalcitonin", "0,05", 0.05),
        ("procalcitonin", ".5", 0.5),
        ("procalcitonin", "0,125", 0.125),
        ("procalcitonin", "<0.05", 0.05),
        ("d_dimer", "> 20 mg/L", 20_000),
        ("d_dimer", "0.8 µg/mL", 800),
        ("d_dimer", "400 ng/mL DDU", 800),
        ("d_dimer", "1,500", 1500),
        ("ferritin", "1\u202f500", 1500),
        ("ferritin", "1.500,5", 1500.5),
        ("ferritin", "1,500.5", 1500.5),
        ("ferritin", "1.5e3", 1500),
        ("wbc", "7,500 /uL", 7.5),
        ("wbc", "7.5×10⁹/L", 7.5),
        ("wbc", "7.5 x10e9/l", 7.5),
        ("platelets", "250 10^3/mcL", 250),
        ("creatinine", "88.4 umol/L", 1),
        ("crp", "12 mg/dL", 120),
        ("urea", "14 mg/dL BUN", 4.998),
        ("gcs", "13/15", 13),
        ("age", "18 months", 1.5),
        ("eosinophils", "0", 0),
        ("sbp", 50, 50),
        ("pulse", np.int64(190), 190),
        ("spo2", Decimal(60), 60),
        ("spo2", 0, 0),
    ],
)
def test_a_number_is_read(name, typed, amount):
    assert VARIABLES[name].parse(typed) == amount


@pytest.mark.parametrize(
    ("name", "typed", "amount"),
    [
        ("sbp", "<90", 89),
        ("sbp", "<=90", 90),
        ("sbp", "≤90", 90),
        ("spo2", "< 90%", 89),
        ("spo2", ">94", 94),
        ("gcs", "<15", 14),
        ("pulse", ">130", 131),
        ("temperature", "<95 F", 34.9),
        ("platelets", "<1", 1),
    ],
)
def test_a_limit_that_points_at_danger_is_read_as_past_the_limit(name, typed, amount):
    assert VARIABLES[name].parse(typed) == amount


@pytest.mark.parametrize(
    ("name", "typed", "message"),
    [
        ("sbp", "1200", "SBP: “1200” is not possible. Enter a number from 0 to 330 mmHg."),
        ("sbp", "-5", "is not possible"),
        ("sbp", "120 80", "is not a number in a known unit"),
        ("sbp", "12O", "is not a number in a known unit"),
        ("pulse", "80-90", "is not a number in a known unit"),
        ("pulse", "10²", "is not a number in a known unit"),
        ("pulse", True, "is not a usable number"),
        ("pulse", float("inf"), "is not a usable number"),
        ("pulse", "1e999", "is not possible"),
        ("pulse", "9" * 100, "9…” is not a usable number"),
        ("temperature", "38.5.1", "is not a usable number"),
        ("temperature", "385", "from 12 to 47 °C"),
        ("temperature", "310 K", "or give it in °F"),
        ("gcs", "13.5", "Enter a whole number from 3 to 15."),
        ("spo2", "0.95", "from 10 to 100 %, or 0 if unrecordable"),
        ("ferritin", "1,500", "could be 1.5 or 1500"),
        ("lymphocytes", "20%", "is not a number in a known unit"),
        ("respiratory_rate", "fast", "Respiratory rate (respiratory_rate): “fast”"),
        ("sex", "x", "Sex: “x” is not one of female, male."),
        ("diabetes", "2", "is not one of no, yes."),
        ("triage_level", 6, "is not one of 1, 2, 3, 4, 5."),
        ("icd10", 5, "is not text."),
        ("icd10", "S06.5 XYZ", "unknown XYZ"),
    ],
)
def test_a_refusal_names_the_input_and_what_is_allowed(name, typed, message):
    with pytest.raises(InputError) as refusal:
        VARIABLES[name].parse(typed)
    assert message in str(refusal.value)
    assert refusal.value.fields == (name,)


@pytest.mark.parametrize(
    ("name", "typed", "unit"),
    [
        ("d_dimer", "0.8", "mg/L FEU"),
        ("temperature", "101.3", "°F"),
        ("creatinine", 90, "µmol/L"),
        ("wbc", 7500, "/µL"),
    ],
)
def test_a_number_that_fits_another_unit_is_questioned(name, typed, unit):
    with pytest.raises(UnitError, match=f"Is it in {unit}") as refusal:
        VARIABLES[name].parse(typed)
    assert refusal.value.likely_unit == unit


def test_a_unit_in_the_text_wins_over_the_fields():
    temperature = VARIABLES["temperature"]
    assert temperature.parse("101.3", "°F") == temperature.parse("38.5 C", "°F") == 38.5
    with pytest.raises(InputError, match=r"“K” is not one of its units\. Use °C or °F"):
        temperature.parse("310", "K")


@pytest.mark.parametrize(("decimal", "readings"), [(None, (1.5, 1500)), (",", (1.5,)), (".", (1500,))])
def test_a_files_decimal_sign_settles_two_readings(decimal, readings):
    assert read_number("1,500", decimal).readings == readings


@pytest.mark.parametrize("variable", NUMBERS, ids=lambda variable: variable.name)
def test_every_spelling_of_every_unit_gives_the_same_quantity(variable):
    amount = variable.usual[1]
    owners = {}
    for unit in variable.units:
        for spelling in (unit.symbol, *unit.spellings):
            assert owners.setdefault(plain_spelling(spelling), unit) is unit
            assert variable.parse(f"{unit.from_standard(float(amount)):.8f} {spelling}") == pytest.approx(amount)
    assert {variable.si, variable.conventional} <= {"", *(unit.symbol for unit in variable.units)}


@given(st.sampled_from(NUMBERS), st.text("0123456789.,<>=-e %/'", max_size=9) | st.text() | st.floats() | st.integers())
def test_anything_typed_is_a_possible_number_or_a_refusal(variable, typed):
    try:
        assert variable.is_possible(variable.parse(typed))
    except InputError as error:
        assert error.fields == (variable.name,)


@pytest.mark.parametrize("variable", CHOICES, ids=lambda variable: variable.name)
def test_every_spelling_of_an_option_chooses_it(variable):
    for option in variable.options:
        for spelling in (option.value, option.label.upper(), *option.spellings):
            assert variable.parse(spelling) == option.value


def test_a_spreadsheets_numbers_choose_options():
    assert VARIABLES["triage_level"].parse(3.0) == "3"
    assert VARIABLES["diabetes"].parse(0.0) is False


def test_zero_and_no_are_not_blanks():
    assert all(map(is_blank, (None, "", " NA ", "n/a", "-", float("nan"), np.float32("nan"), Decimal("NaN"))))
    assert not any(map(is_blank, (0, 0.0, "0", False, "no")))


def test_a_small_value_is_shown_in_full():
    assert VARIABLES["procalcitonin"].show(0.05) == "0.05 ng/mL"
    assert VARIABLES["temperature"].show(38.5) == "38.5 °C"


@pytest.mark.parametrize(
    ("typed", "mechanism"),
    [
        ("Road traffic injury (motorcyclist)", "motorcycle"),
        ("RTA - pedestrian", "other_traffic"),
        ("MVC, driver", "car"),
        ("Fall more than 2m", "fall"),
        ("Road traffic injury (unspecified)", "unspecified_traffic"),
    ],
)
def test_a_mechanism_may_name_its_road_user(typed, mechanism):
    assert VARIABLES["mechanism"].parse(typed) == mechanism


def test_a_temperature_in_both_scales_is_read_where_they_agree():
    temperature = VARIABLES["temperature"]
    assert temperature.parse("101.2 °F (38.4 °C)") == pytest.approx(38.44, abs=0.01)
    assert temperature.parse("38.4 °C (101.2 °F)", "°F") == 38.4
    with pytest.raises(InputError, match="Temperature"):
        temperature.parse("98.6 °F (39.5 °C)")
