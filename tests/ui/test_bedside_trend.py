"""Whether a patient is worse, and a hospital's own next steps."""

import pytest
from typer.testing import CliRunner

from triage_models.cli import app
from triage_models.errors import InputError
from triage_models.ui.bedside.bed import answer
from triage_models.ui.bedside.entries import Bed
from triage_models.ui.bedside.hospital import checked_text, parse_hospital

NORMAL = {"sbp": "124/76", "pulse": "80", "respiratory_rate": "16", "spo2": "98", "temperature": "36.8", "avpu": "A"}


def after(*sets, age="50"):
    times = [f"2027-03-01T1{hour}:00:00+01:00" for hour in range(len(sets))]
    typed = [{"values": each, "at": at, "times": dict.fromkeys(each, at)} for each, at in zip(sets, times, strict=True)]
    now = typed.pop()
    return answer(Bed(calculator="critical-illness", earlier=typed, **now | {"values": {"age": age, **now["values"]}}))


@pytest.mark.parametrize(
    ("before", "now", "said"),
    [
        ({"sbp": "100/60"}, {"sbp": "84/50"}, "SBP 100 → 84"),
        ({"sbp": "86"}, {"sbp": "72"}, "SBP 86 → 72"),
        ({"sbp": "160"}, {"sbp": "115"}, "SBP 160 → 115"),
        ({}, {"spo2": "98% on 4L"}, "On oxygen"),
        ({}, {"temperature": "102.2"}, "Temperature 36.8 °C → 39 °C"),
        ({}, {"avpu": "V"}, "AVPU alert → voice"),
        ({}, {"pulse": "95", "spo2": "95"}, "NEWS2 0 → 2"),
        ({"pulse": "135"}, {"pulse": "80", "respiratory_rate": "26"}, "Respiratory rate 16 → 26"),
    ],
)
def test_worse_is_said_with_its_reason(before, now, said):
    on_air = NORMAL | {"on_oxygen": "no"}
    words = after(on_air | before, {"on_oxygen": "no"} | NORMAL | now)["trend"]["words"]
    assert words.startswith("Worse than at 10:00")
    assert said in words


def test_a_child_has_no_news2_and_is_still_seen_to_worsen():
    assert after({"pulse": "110"}, {"pulse": "138"}, age="4")["trend"]["direction"] == "worse"


def test_a_slow_slide_shows_against_the_first_set():
    trend = after(*({"sbp": sbp} for sbp in ("120", "114", "108", "103")))["trend"]
    assert trend["words"].startswith("Worse than at 10:00: SBP 120 → 103")


@pytest.mark.parametrize(
    ("before", "now", "direction"),
    [
        (NORMAL, NORMAL | {"sbp": "118/70", "pulse": "86"}, "same"),
        ({"sbp": "190"}, {"sbp": "150"}, "same"),
        ({"sbp": "120"}, {"sbp": "120", "temperature": "38.2", "pulse": "95"}, "same"),
        ({"sbp": "84"}, {"sbp": "118"}, "better"),
        ({"sbp": "84"}, {"sbp": "1200"}, None),
    ],
    ids=["noise", "high pressure falls", "more is measured", "shock ends", "a slip hides the flag"],
)
def test_what_is_not_worse(before, now, direction):
    assert after(before, now)["trend"]["direction"] == direction


def test_an_older_value_never_stands_in_for_one_that_cannot_be_read():
    reply = after({"spo2": "98"}, {"spo2": "844"}, {"pulse": "90"})
    assert reply["state"] == "error"
    assert "844" in reply["fields"]["spo2"]["error"]


def test_of_two_boxes_for_one_input_the_later_wins():
    assert after({"dbp": "70", "sbp": "120/80"})["spread"] == {"sbp": {"sbp": "120", "dbp": "80"}}
    assert after({"sbp": "120/80", "dbp": "70"})["spread"] == {"sbp": {"sbp": "120"}}


@pytest.mark.parametrize(
    ("values", "filled_from", "standing"),
    [
        ({"oxygen_flow": "15", "spo2": "94% on 28%"}, {"oxygen_flow": "spo2"}, {"spo2", "fio2"}),
        ({"oxygen_flow": "15", "spo2": "low 90s"}, {"oxygen_flow": "spo2"}, {"spo2", "oxygen_flow"}),
        ({"oxygen_flow": "40", "spo2": "94% on 60%"}, {}, {"spo2", "fio2", "oxygen_flow"}),
        ({"dbp": "80", "sbp": "no pulse"}, {"dbp": "sbp"}, {"sbp"}),
        ({"dbp": "80", "sbp": "130"}, {"dbp": "sbp"}, {"sbp", "dbp"}),
    ],
)
def test_charting_anew_replaces_only_what_that_box_had_said_of_the_same_thing(values, filled_from, standing):
    assert Bed(calculator="critical-illness", values=values, filled_from=filled_from).entries().keys() == standing


def test_a_charted_gcs_stays_in_its_box_and_corrects_a_box_that_disagrees():
    reply = after({"gcs": "E2VtM4"})
    assert (reply["spread"], reply["fields"]["gcs"]["echo"]) == ({}, "GCS 7")
    assert reply["fields"]["intubated"]["derived"] == "yes"
    assert after({"intubated": "no", "gcs": "E2VtM4"})["spread"] == {"gcs": {"gcs": "E2VtM4", "intubated": "yes"}}
    assert after({"gcs": "E2VtM4", "intubated": "yes"})["spread"] == {}


def test_the_trend_and_the_board_keep_to_the_units_of_the_boxes():
    units = {"temperature": "°F", "glucose": "mmol/L"}
    earlier = {"values": {"temperature": "100.1", "glucose": "28"}, "units": units}
    values = {"age": "50", "temperature": "103.4", "spo2": "94% on 15L"}
    reply = answer(Bed(calculator="critical-illness", values=values, units=units, earlier=[earlier]))
    assert reply["fields"]["glucose"]["earlier"].startswith("Last: 28 mmol/L")
    assert "Temperature 100.1 °F → 103.4 °F" in reply["trend"]["words"]
    assert "Temperature 100.1 °F; Glucose 28 mmol/L" in reply["note"]["text"]
    assert reply["summary"]["vitals"] == ["SpO2 94 on 15 L/min", "T 103.4 °F"]


def test_the_board_gives_the_time_of_a_vital_that_was_not_repeated():
    assert after({"sbp": "100/60", "pulse": "90"}, {"sbp": "84"})["summary"]["vitals"] == ["BP 84", "P 90 (10:00)"]


def test_a_value_from_before_its_set_keeps_its_own_time_in_the_trend_and_the_note():
    first, second, taken = (f"2027-03-01T{time}:00+01:00" for time in ("10:00", "11:00", "08:15"))
    bed = Bed(
        calculator="critical-illness",
        values={"age": "50", "pulse": "90", "temperature": "38.4"},
        times={"pulse": second, "temperature": taken},
        at=second,
        earlier=[{"values": {"pulse": "80"}, "at": first}],
    )
    assert "Observations at 11:00: Pulse 90; Temperature 38.4 °C (08:15)" in answer(bed)["note"]["text"]


def test_an_empty_form_has_no_floor_to_speak_of():
    assert answer(Bed(calculator="trauma", values={}))["floor"] is None
    assert answer(Bed(calculator="trauma", values={"sbp": "120"}))["floor"]["words"]


def test_no_next_step_ships():
    assert after({"sbp": "60"})["nextSteps"] == []


def test_a_text_is_given_once_with_all_that_calls_for_it(tmp_path):
    path = tmp_path / "steps.toml"
    path.write_bytes('[floors]\r\n2 = "Résus"\r\n[flags]\r\n"sbp under 90" = "Résus"\r\n'.encode("utf-8-sig"))
    steps = parse_hospital(checked_text(path), "").next_steps(2, ["Chest pain", "SBP under 90"])
    assert steps == [{"reason": "Floor 2, SBP under 90", "text": "Résus"}]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('# ours\n\n[flags]\n"SBP under 09" = "x"', "line 4: .* Did you mean “SBP under 90”"),
        ('[floors]\n1 = """a\n\nb"""\n3 = """c\nd"""\n', "line 5: “3” is not one of the levels 1, 2"),
        ("[floors]\n1 = 5", "line 2: “1” needs a text"),
        ('[floors]\n1 = "a"\n[minute]\n2 = 10', "line 3: “minute” is not one of the tables"),
        ("[minutes]\n2 = true", "line 2: level 2 needs a whole number"),
        ("[minutes]\n2 = 10\n3 = 90", "line 3: level 3 would wait longer"),
        ("[floors]\n1 = call\n", "line 2: this is not valid TOML"),
        ('[floors]\n1 = """call\n\nthem\n', "line 2: this is not valid TOML"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(text, words):
    with pytest.raises(InputError, match=f"steps.toml, {words}"):
        parse_hospital(text, "steps.toml")


@pytest.mark.parametrize(
    ("content", "words"), [('[floors]\n1 = "é"'.encode("cp1252"), "line 2"), (b"#" * 70_000, "limit")]
)
def test_a_bad_file_stops_the_start(tmp_path, content, words):
    (tmp_path / "steps.toml").write_bytes(content)
    ended = CliRunner().invoke(app, ["serve", "--next-steps", str(tmp_path / "steps.toml")])
    assert ended.exit_code == 2
    assert words in ended.stderr


@pytest.mark.parametrize("again", [{"spo2": "94", "on_oxygen": "yes"}, {"spo2": "94% on NRB"}])
def test_oxygen_that_is_only_said_to_go_on_is_not_turned_down(again):
    first = NORMAL | {"spo2": "94% on 15L"}
    same, repeated = after(first, first), after(first, NORMAL | again)
    assert repeated["trend"]["direction"] == "same"
    assert (repeated["sentence"], repeated["floor"]) == (same["sentence"], same["floor"])


@pytest.mark.parametrize(
    ("before", "now", "direction"),
    [("94% on 15L", "94% RA", "better"), ("94% on 15L", "94% on 2L", "better"), ("94% on 0L", "94% on O2", "worse")],
)
def test_a_change_of_oxygen_replaces_the_flow(before, now, direction):
    reply = after(NORMAL | {"spo2": before}, NORMAL | {"spo2": now})
    assert reply["trend"]["direction"] == direction
    assert "earlier" not in reply["fields"].get("oxygen_flow", {})
