"""The floors that the words of a complaint set, with normal vital signs."""

from collections import Counter

import pytest

from triage_models import InputError, assess
from triage_models.clinical.flags import combinations


def floor(age, complaint, **fields):
    try:
        return assess("critical-illness", age=age, complaint=complaint, **fields).triage_floor
    except InputError as refusal:
        return refusal.triage_floor


@pytest.mark.parametrize(
    ("age", "complaint", "level"),
    [
        (25, "gasping, blue", 1),
        (25, "struggling to breathe, blue inhaler not helping", 2),
        (25, "only responds to pain", 1),
        (25, "unconscious for a minute, now awake", 2),
        (25, "GSW to chest", 1),
        (25, "GSW to foot", 2),
        (25, "38 weeks, cord felt in vagina", 1),
        (25, "on ventilator", 1),
        (25, "throat slashed, bubbling", 1),
        (25, "purple, snoring resps", 1),
        (0.5, "floppy", 1),
        (20, "sudden R chest pain, cannot get full breath", 2),
        (25, "thyroid storm", 2),
        (25, "sore throat, thyroid storm in 2019", None),
    ],
)
def test_the_level_that_words_set(age, complaint, level):
    assert floor(age, complaint) == level


@pytest.mark.parametrize(
    ("complaint", "fields", "level"),
    [
        ("rectal bleeding, piles", {}, None),
        ("rectal bleeding, abdominal pain", {}, 2),
        ("heavy rectal bleeding", {}, 2),
        ("rectal bleeding", {"anticoagulated": True}, 2),
        ("rectal bleeding", {"pulse": 105}, 2),
    ],
)
def test_slight_rectal_bleeding_alone_sets_no_floor(complaint, fields, level):
    assert floor(25, complaint, **fields) == level


@pytest.mark.parametrize(
    ("complaint", "fields", "level"),
    [
        ("known epileptic, seizure 1 min, back to baseline", {}, None),
        ("seizure, hx epilepsy", {"avpu": "A"}, None),
        ("seizure, hx epilepsy", {}, 2),
        ("seizure, now alert", {}, 2),
        ("epileptic, seizure, not back to baseline", {}, 2),
        ("epileptic, seizure x3, now alert", {}, 2),
        ("epileptic, seizure 10 min, now alert", {}, 2),
        ("epileptic, seizure, hit head, now alert", {}, 2),
        ("epileptic, seizure, now alert", {"temperature": 38.5}, 2),
    ],
)
def test_one_seizure_that_is_over_in_epilepsy_sets_no_floor(complaint, fields, level):
    assert floor(25, complaint, **fields) == level


def test_no_two_rules_share_a_name():
    names = Counter(entry.heading[0] for entry in combinations._ENTRIES)
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("line", ["stif_neck and FEVER", "stiff_neck and FEVR", "suden(headache)", "not fever"])
def test_a_slip_in_a_rule_is_refused(line):
    with pytest.raises((KeyError, ValueError)):
        combinations._rule([line])
