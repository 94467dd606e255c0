"""Undo, half-typed entries, records, and what another version stored."""

import json
import random
import time
from datetime import UTC, datetime, timedelta

import pytest
from bedside import MINUTE, box, choose, enter, expect_risk_of, expect_stale, field, note_of, risk, settled, tap, visit
from playwright.sync_api import expect

from triage_models import InputError, assess

FIRST = {"age": "67", "sbp": "84", "respiratory_rate": "32"}


@pytest.mark.parametrize(
    "slip",
    [
        lambda page: tap(page, "New patient"),
        lambda page: box(page, "age").fill("4"),
        lambda page: page.locator(".notice").click(),
        lambda page: page.reload(),
    ],
    ids=["second tap", "digit", "tap on the notice", "reload"],
)
def test_a_cleared_patient_returns_whatever_came_between(page, slip):
    visit(page, **FIRST)
    tap(page, "New patient")
    slip(page)
    typed = box(page, "age").input_value()
    tap(page, "Undo")
    expect_risk_of(page, "critical-illness", **FIRST)
    expect(page.locator(".bed")).to_contain_text(["4 y", "67 y"] if typed else ["67 y"])


def test_a_removed_bed_returns_by_undo_or_from_the_board(page):
    visit(page, **FIRST)
    for bring_back in (["Undo"], ["Board", "67 y · removed"]):
        for label in ("Bed 1", "Remove this bed"):
            tap(page, label)
        expect(box(page, "age")).to_have_value("")
        for label in bring_back:
            tap(page, label)
        expect_risk_of(page, "critical-illness", **FIRST)


def test_undo_takes_back_each_replacement_in_turn_and_can_be_redone(page):
    visit(page, age="67", sbp="120/80")
    choose(page, "avpu", "Voice")
    enter(page, sbp="90/50")
    choose(page, "avpu", "Voice")
    page.reload()
    tap(page, "Undo")
    expect_risk_of(page, "critical-illness", age=67, sbp=90, dbp=50, avpu="V")
    tap(page, "Undo")
    expect(box(page, "dbp")).to_have_value("80")
    expect(box(page, "sbp")).to_have_value("120")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    tap(page, "Redo")
    expect(box(page, "dbp")).to_have_value("50")


def test_an_answer_that_comes_after_its_patient_was_cleared_leaves_undo_whole(page):
    visit(page, age="67")
    held = []
    page.route("**/answer", lambda route: held.append(route))
    box(page, "sbp").fill("84/50")
    tap(page, "New patient")
    expect(box(page, "sbp")).to_have_value("")
    for route in held:
        route.continue_()
    page.unroute("**/answer")
    settled(page)
    tap(page, "Undo")
    expect(box(page, "dbp")).to_have_value("50")
    expect_risk_of(page, "critical-illness", age=67, sbp=84, dbp=50)


def test_a_tap_that_raises_the_question_of_a_new_patient_does_nothing_else(page):
    page.clock.install()
    visit(page, **FIRST)
    page.clock.fast_forward(2 * MINUTE)
    box(page, "age").fill("76")
    # As on an iPad, where a button does not take the focus.
    page.get_by_role("button", name="Add bed").dispatch_event("click")
    tap(page, "Same patient")
    expect(page.locator(".bed")).to_have_count(1)
    expect_risk_of(page, "critical-illness", **FIRST | {"age": "76"})


def test_a_double_tap_removes_one_chip_and_the_nurses_words_stay(page):
    text = "nausea, L sided cp radiating to jaw x 2h, dizzy, 34 weeks pregnant"
    visit(page, age="30", complaint=text)
    chip = page.get_by_role("button", name="Nausea").bounding_box()
    for _ in range(2):
        page.mouse.click(chip["x"] + chip["width"] - 15, chip["y"] + chip["height"] / 2)
        page.wait_for_timeout(100)
    expect(box(page, "complaint")).to_have_value(text.removeprefix("nausea, "))
    tap(page, "Undo")
    expect(box(page, "complaint")).to_have_value(text)


def test_a_number_that_a_reload_caught_half_typed_is_still_unfinished(page):
    visit(page, age="67", sbp="120")
    box(page, "pulse").press_sequentially("11")
    page.reload()
    expect(field(page, "pulse")).to_contain_text("Unfinished")
    expect(risk(page)).to_have_text(assess("critical-illness", age=67, sbp=120).headline.sentence)
    expect_stale(page)
    box(page, "pulse").press("End")
    page.keyboard.type("2\n")
    expect_risk_of(page, "critical-illness", age=67, sbp=120, pulse=112)


@pytest.mark.parametrize("by", ["Use 0.8 mg/L FEU", "ng/mL FEU"])
def test_a_unit_chosen_at_a_field_ends_with_its_patient(page, by):
    visit(page, "bs-ewm", age="70", d_dimer="0.8")
    tap(page, by)
    expect_risk_of(page, "bs-ewm", age=70, d_dimer=800)
    tap(page, "New patient")
    enter(page, age="70", d_dimer="180")
    expect_risk_of(page, "bs-ewm", age=70, d_dimer=180)


def stored_before_opening(page, key, value):
    page.add_init_script(f"if (!sessionStorage.length) sessionStorage.setItem({json.dumps(key)}, {json.dumps(value)})")


def version_1(**typed):
    now = round(1000 * time.time())
    entries = {name: {"text": text, "unit": unit, "at": now, "page": "bs-ewm"} for name, (text, unit) in typed.items()}
    bed = {"id": 0.5, "label": "Resus", "entries": entries, "drafts": {}, "zones": {}, "touched": now}
    return {"beds": [bed], "place": 0, "system": "standard", "units": {"d_dimer": "mg/L FEU"}, "touched": now}


def test_the_patients_of_the_last_version_survive_the_upgrade(page):
    ward = version_1(age=("70", "years"), d_dimer=("0.8", "mg/L FEU"), retired=("5", ""))
    stored_before_opening(page, "triage-models.ward", json.dumps(ward))
    visit(page, "bs-ewm")
    page.reload()
    expect(page.locator(".bed")).to_contain_text("Resus")
    expect_risk_of(page, "bs-ewm", age=70, d_dimer=800)
    expect(page.locator(".result")).to_contain_text("“retired” was entered in another version")


@pytest.mark.parametrize("stored", [json.dumps(version_1(age=("70", "years")) | {"version": 3}), '{"beds": [', "null"])
def test_what_an_unknown_version_stored_is_not_read_and_the_page_says_so(page, stored):
    stored_before_opening(page, "triage-models.patients", stored)
    page.goto("")
    expect(page.get_by_role("dialog")).to_contain_text("could not be read")
    tap(page, "Close")
    expect(box(page, "age")).to_have_value("")


def observation(code, value, unit, minutes_ago=0, status="final"):
    return {
        "resourceType": "Observation",
        "id": f"7c9e6679-7425-40de-{random.getrandbits(48):x}",
        "status": status,
        "code": {"coding": [{"system": "http://loinc.org", "code": code}]},
        "effectiveDateTime": (datetime.now(UTC) - timedelta(minutes=minutes_ago)).isoformat(timespec="seconds"),
        "valueQuantity": {"value": value, "unit": unit, "system": "http://unitsofmeasure.org", "code": unit},
    }


def condition(system, code, text):
    coded = {"coding": [{"system": system, "code": code, "display": text}]}
    return {"resourceType": "Condition", "code": coded, "recordedDate": datetime.now(UTC).isoformat(timespec="seconds")}


def upload(page, *resources):
    content = {"resourceType": "Bundle", "type": "collection", "entry": [{"resource": each} for each in resources]}
    file = {"name": "bundle.json", "mimeType": "application/json", "buffer": json.dumps(content).encode()}
    page.locator("input[type=file]").set_input_files(file)
    return page.get_by_role("dialog")


def test_a_record_is_shown_first_and_written_only_where_asked(page):
    visit(page, **FIRST)
    dialog = upload(
        page, observation("8867-4", 118, "/min"), observation("9279-1", 44, "/min", status="entered-in-error")
    )
    expect(dialog).to_contain_text("Pulse: 118")
    expect(dialog).to_contain_text("Not used: 1")
    tap(page, "Cancel")
    expect(box(page, "pulse")).to_have_value("")
    upload(page, observation("8867-4", 70, "/min")).get_by_role("button", name="New patient").click()
    expect(box(page, "pulse")).to_have_value("70")
    expect(box(page, "sbp")).to_have_value("")
    page.locator("input[type=file]").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"[]"})
    expect(dialog).to_contain_text("This is not a FHIR resource")


def test_a_records_injuries_add_to_those_typed_once(page):
    visit(page, "trauma", age="67", icd10="S06.5, S22.4")
    for _ in range(2):
        upload(page, condition("http://hl7.org/fhir/sid/icd-10", "S62.1", "Wrist fracture"))
        tap(page, "Add to Bed 1")
        expect(box(page, "icd10")).to_have_value("S06.5, S22.4, S62.1")


def test_a_records_complaint_is_added_where_the_same_word_was_typed_as_denied(page):
    visit(page, age="67", complaint="denies fever, chest pain, sob")
    upload(page, condition("http://snomed.info/sct", "29857009", "Chest pain"))
    tap(page, "Add to Bed 1")
    expect(field(page, "complaint").locator(".chip.flagged")).to_contain_text("Chest pain")


def test_the_page_says_that_it_is_reading_for_as_long_as_a_record_takes(page):
    page.clock.install()
    visit(page, age="67")
    with page.expect_request("**/bundle"):
        page.route("**/bundle", lambda route: None)
        upload(page, observation("8867-4", 118, "/min"))
    page.clock.fast_forward(MINUTE // 2)
    expect(page.locator(".notice")).to_contain_text("Reading the file")


def test_a_record_fills_the_bed_that_its_button_names(page):
    visit(page, pulse="80")
    enter(page, pulse="")
    upload(page, observation("8867-4", 118, "/min")).get_by_role("button", name="Bed 1").first.click()
    expect(box(page, "pulse")).to_have_value("118")
    expect(page.locator(".bed[aria-current] b")).to_have_text("Bed 1")


def test_the_newer_value_stays_and_each_keeps_its_own_time(new_page):
    page = new_page(timezone_id="UTC", permissions=["clipboard-read", "clipboard-write"])
    visit(page, age="67", spo2="84")
    pulse = observation("8867-4", 72, "/min", minutes_ago=660)
    upload(page, observation("59408-5", 96, "%", minutes_ago=660), pulse)
    tap(page, "Add to Bed 1")
    expect_risk_of(page, "critical-illness", age=67, spo2=84, pulse=72)
    taken = pulse["effectiveDateTime"][11:16]
    expect(field(page, "pulse")).to_contain_text(taken)
    assert f"{taken} Pulse" in note_of(page)


def test_a_newer_value_in_the_record_is_the_one_offered(page):
    page.clock.install(time=datetime.now(UTC) - timedelta(minutes=5))
    visit(page, age="67", pulse="80")
    page.clock.fast_forward(5 * MINUTE)
    upload(page, observation("8867-4", 140, "/min"))
    tap(page, "Add to Bed 1")
    expect_risk_of(page, "critical-illness", age=67, pulse=140)


def test_the_same_number_in_another_unit_is_a_choice_that_can_be_undone(page):
    visit(page, "bs-ewm", age="70", crp="9.5")
    dialog = upload(page, observation("1988-5", 9.5, "mg/dL", minutes_ago=30))
    expect(dialog.get_by_role("radio", name="Keep 9.5 mg/L")).to_be_checked()
    dialog.get_by_role("radio", name="Use 9.5 mg/dL").click()
    tap(page, "Add to Bed 1")
    expect_risk_of(page, "bs-ewm", age=70, crp=95)
    tap(page, "Undo")
    expect_risk_of(page, "bs-ewm", age=70, crp=9.5)


def test_the_preview_is_readable_leads_with_what_matters_and_its_name_is_never_kept(page):
    visit(page, "trauma", age="67")
    patient = {"resourceType": "Patient", "id": "p", "name": [{"family": "Testcase", "given": ["Fictional"]}]}
    pulses = [observation("8867-4", 122.458768887, "/min", minutes) for minutes in range(60)]
    injury = condition("http://example.org/local", "X1", "Subdural haematoma")
    dialog = upload(page, patient, *pulses, injury)
    expect(dialog).to_contain_text("Fictional Testcase")
    expect(dialog.get_by_text("“Subdural haematoma”: it has")).to_be_in_viewport()
    expect(dialog).to_contain_text("Pulse: 122")
    expect(dialog).not_to_contain_text("122.4587")
    expect(dialog).not_to_contain_text("7c9e6679")
    tap(page, "Add to Bed 1")
    page.reload()
    expect(page.locator(".unread")).to_contain_text("Subdural haematoma")
    assert "Testcase" not in page.content() + page.evaluate("Object.values(sessionStorage).join()")


def test_what_a_record_left_unread_keeps_the_result_provisional_until_it_is_typed(page):
    visit(page, age="67", complaint="cough", sbp="120", pulse="80", respiratory_rate="16")
    upload(page, observation("59408-5", 82, "kg"))
    tap(page, "Add to Bed 1")
    expect(page.locator(".unread")).to_contain_text("SpO2")
    expect(page.locator(".result")).to_contain_text(page.locator(".unread li").text_content())
    enter(page, spo2="82")
    expect(page.locator(".unread")).to_be_empty()


class Nurse:
    """Taps at random, and keeps her own record of what each bed should hold."""

    RANGES = {"sbp": (70, 180), "pulse": (40, 160), "spo2": (80, 100)}

    def __init__(self, page, seed):
        self.page, self.random = page, random.Random(seed)
        self.beds, self.label, self.is_offline = {"Bed 1": {}}, "Bed 1", False

    def type_a_value(self):
        name = self.random.choice(list(self.RANGES)) if "age" in self.beds[self.label] else "age"
        text = str(self.random.randint(*self.RANGES.get(name, (20, 95))))
        box(self.page, name).fill(text)
        # Without Enter, whatever is tapped next commits it.
        if self.random.random() < 0.5:
            box(self.page, name).press("Enter")
        self.beds[self.label] = self.beds[self.label] | {name: text}

    def add_a_bed(self):
        tap(self.page, "Add bed")
        self.label = f"Bed {len(self.beds) + 1}"
        self.beds[self.label] = {}

    def switch(self):
        if others := [label for label in self.beds if label != self.label]:
            self.go_to(self.random.choice(others))

    def go_to(self, label):
        self.page.locator(".bed", has=self.page.get_by_text(label, exact=True)).click()
        self.label = label

    def clear(self):
        tap(self.page, "New patient")
        self.beds[self.label] = {}

    def slip_and_undo(self):
        values, label = self.beds[self.label], self.label
        if not values.keys() & self.RANGES:
            return
        slip = self.random.choice(["New patient", "Repeat observations", "Remove this bed", "overwrite"])
        self.page.get_by_role("heading", level=1).click()
        if slip == "overwrite":
            name = self.random.choice(sorted(values.keys() & self.RANGES))
            box(self.page, name).fill("33")
            box(self.page, name).press("Enter")
        else:
            if slip == "Remove this bed":
                self.page.locator(".bed[aria-current]").click()
            tap(self.page, slip)
        if slip != "Remove this bed":
            self.switch()
        if self.random.random() < 0.3:
            self.reload()
        tap(self.page, "Undo")
        self.label = label
        self.check()

    def reload(self):
        self.page.get_by_role("heading", level=1).click()
        if not self.is_offline:
            self.page.reload()

    def lose_or_regain_the_connection(self):
        self.is_offline = not self.is_offline
        self.page.context.set_offline(self.is_offline)

    def check(self):
        """Whatever is shown as current, at this instant, is this bed's."""
        values = self.beds[self.label]
        expect(self.page.locator(".bed[aria-current] b")).to_have_text(self.label)
        names = ["age", *self.RANGES]
        texts = self.page.evaluate(
            "names => names.map((name) => document.getElementById(`field-${name}`).value)", names
        )
        assert {name: text for name, text in zip(names, texts, strict=True) if text} == values
        shown = self.page.evaluate("document.querySelector('.result').ariaBusy === 'false' && risk.textContent")
        if shown:
            try:
                assert shown == assess("critical-illness", **values).headline.sentence
            except InputError:
                assert "%" not in shown


@pytest.mark.parametrize("seed", [1, 2])
def test_random_taps_reloads_and_lost_connections(page, seed):
    visit(page)
    nurse = Nurse(page, seed)
    weights = {
        nurse.type_a_value: 10,
        nurse.switch: 3,
        nurse.slip_and_undo: 4,
        nurse.add_a_bed: 1,
        nurse.clear: 0.5,
        nurse.reload: 1,
        nurse.lose_or_regain_the_connection: 1.5,
    }
    for action in nurse.random.choices(list(weights), list(weights.values()), k=60):
        action()
        nurse.check()
    page.context.set_offline(False)
    nurse.add_a_bed()
    for label in list(nurse.beds)[:-1]:
        nurse.go_to(label)
        settled(page)
        nurse.check()
