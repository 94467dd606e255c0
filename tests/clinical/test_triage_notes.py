"""A grave note raises a flag or shows its unread words, and an everyday one does neither."""

from pathlib import Path

import pytest

from triage_models.clinical.complaints import read_complaint
from triage_models.clinical.flags.criteria import Says
from triage_models.clinical.patient import read_patient

LINES = Path(__file__).with_name("triage_notes.txt").read_text(encoding="utf-8").splitlines()
NOTES = [line.split(" | ") for line in LINES if not line.startswith("#")]


def outcome(age, complaint):
    if read_patient({"age": float(age), "complaint": complaint}).red_flags:
        return "flag"
    return "shown" if read_complaint(complaint).unknown else "quiet"


@pytest.mark.parametrize(
    ("kind", "right"),
    [("flag", {"flag"}), ("shown", {"flag", "shown"}), ("quiet", {"quiet"}), ("unflagged", {"shown", "quiet"})],
)
def test_notes(kind, right):
    assert [text for expected, age, text in NOTES if expected == kind and outcome(age, text) not in right] == []


def test_a_denial_does_not_run_on_into_an_adjective():
    assert [each.key for each in read_complaint("denies SI/HI, anxious").complaints] == ["anxiety"]
    assert read_complaint("denies SI/HI, anxiety").complaints == ()


@pytest.mark.parametrize(
    ("text", "qualities"),
    [
        ("back pain, sudden", {("sudden", "back_pain")}),
        ("sudden earache, back pain", {("sudden", "ear_pain")}),
        ("back pain, not sudden", set()),
    ],
)
def test_a_quality_goes_with_its_own_complaint(text, qualities):
    assert read_complaint(text).qualities == qualities


def test_a_flag_cannot_ask_for_an_unlisted_quality():
    with pytest.raises(KeyError):
        Says(["suden headache"])
