"""Only a diagnosis that is stated as the patient's, today, may take that diagnosis's odds."""

from pathlib import Path

import pytest

from triage_models.clinical.complaints import COMPLAINTS, read_complaint

LINES = Path(__file__).with_name("diagnoses_as_charted.txt").read_text(encoding="utf-8").splitlines()
NOTES = [line.split(" | ") for line in LINES if not line.startswith("#")]


def outcome(key, text):
    reading = read_complaint(text)
    return "stated" if COMPLAINTS[key] in set(reading.complaints) - reading.suspected else "unstated"


@pytest.mark.parametrize("kind", ["stated", "unstated"])
def test_notes(kind):
    assert [text for expected, key, text in NOTES if expected == kind != outcome(key, text)] == []
