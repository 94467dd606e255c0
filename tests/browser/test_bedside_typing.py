import pytest
from bedside import box, choose, enter, expect_no_risk, expect_risk_of, field, go_to, risk, settled, tap, visit
from playwright.sync_api import expect


def test_a_decimal_comma_is_a_decimal_point(page):
    visit(page, age="60")
    box(page, "temperature").press_sequentially("38,5\n")
    expect(field(page, "temperature")).to_contain_text("= 38.5 °C")
    expect(box(page, "temperature")).to_have_value("38,5")
    expect_risk_of(page, "critical-illness", age=60, temperature=38.5)
    go_to(page, "COVID ED mortality")
    box(page, "procalcitonin").press_sequentially("0,05\n")
    expect(field(page, "procalcitonin")).to_contain_text("= 0.05 ng/mL")
    expect_risk_of(page, "covid-mortality", age=60, temperature=38.5, procalcitonin=0.05)


def test_an_impossible_value_takes_the_risk_away_but_not_the_flags_or_the_other_entries(page):
    visit(page, age="60", sbp="120", spo2="80")
    expect(page.locator(".gauge svg").first).to_be_visible()
    enter(page, sbp="1200")
    expect(field(page, "sbp")).to_contain_text("SBP: “1200” is not possible. Enter a number from 0 to 330 mmHg.")
    expect(box(page, "sbp")).to_have_attribute("aria-invalid", "true")
    expect_no_risk(page)
    expect(page.locator(".flags")).to_contain_text("SpO2 under 90%")
    enter(page, sbp="120")
    expect_risk_of(page, "critical-illness", age=60, sbp=120, spo2=80)


def test_the_sickest_patient_can_be_entered(page):
    visit(page, age="60", sbp="50", pulse="190", spo2="60")
    expect_risk_of(page, "critical-illness", age=60, sbp=50, pulse=190, spo2=60)


def test_enter_never_moves_on_to_overwrite_another_pages_value(page):
    visit(page, age="67", complaint="fall")
    visit(page, "trauma", icd10="S06.5")
    expect(box(page, "complaint")).to_have_value("fall")
    last = page.locator("section.card:not(:has(#field-complaint)) input[type=text]:visible").last
    last.press("Enter")
    expect(last).to_be_focused()


def test_fast_typing_loses_nothing_and_120_over_80_fills_both_pressures(page):
    visit(page)
    box(page, "age").click()
    page.keyboard.type("67\nsob\n120/80\n98")
    page.keyboard.press("Tab")
    page.keyboard.type("22\n93\n101.3\n")
    typed = {"age": "67", "sbp": "120", "dbp": "80", "pulse": "98", "respiratory_rate": "22", "spo2": "93"}
    for name, text in typed.items():
        expect(box(page, name)).to_have_value(text)
        expect(box(page, name)).to_have_attribute("inputmode", "decimal")
    expect(field(page, "temperature")).to_contain_text("101.3 °F = 38.5 °C")
    expect_risk_of(page, "critical-illness", **typed, complaint="sob", temperature=38.5)


def test_what_is_typed_before_the_figure_has_been_painted_goes_in_the_next_box(page):
    visit(page, age="60")
    box(page, "pulse").focus()
    page.evaluate("() => { window.realFrames = requestAnimationFrame; requestAnimationFrame = () => 0 }")
    page.keyboard.type("98\n22\n")
    # As dictation does, with no key.
    page.keyboard.insert_text("93")
    page.evaluate("() => { requestAnimationFrame = realFrames }")
    page.keyboard.press("Enter")
    expect(box(page, "temperature")).to_be_focused()
    expect_risk_of(page, "critical-illness", age=60, pulse=98, respiratory_rate=22, spo2=93)


def test_a_half_typed_number_is_never_scored(page):
    visit(page, age="60", sbp="130")
    box(page, "sbp").fill("12")
    page.wait_for_timeout(700)
    expect(page.locator(".flags")).to_be_hidden()
    page.keyboard.type("0")
    risk(page).click()
    expect_risk_of(page, "critical-illness", age=60, sbp=120)


def test_a_message_above_does_not_move_the_field_in_use(page):
    visit(page, age="60")
    box(page, "pulse").fill("999")
    before = box(page, "spo2").bounding_box()
    box(page, "spo2").click()
    expect(field(page, "pulse")).to_contain_text("is not possible")
    expect(box(page, "spo2")).to_be_focused()
    assert box(page, "spo2").bounding_box() == pytest.approx(before, abs=1)


def test_a_likely_unit_and_a_second_reading_are_one_tap(page):
    visit(page, "bs-ewm", age="70", d_dimer="0.8", ferritin="1,500")
    expect_no_risk(page)
    tap(page, "Use 0.8 mg/L FEU")
    tap(page, "Use 1500")
    expect_risk_of(page, "bs-ewm", age=70, d_dimer=800, ferritin=1500)


def test_flipping_units_changes_the_display_only(page):
    values = {"age": "70", "crp": "123.4", "d_dimer": "1234", "fibrinogen": "456"}
    visit(page, "bs-ewm", **values)
    explanation = page.locator(".waterfall").text_content()
    for system, shown in (
        ("SI", {"crp": "123.4", "d_dimer": "1.234", "fibrinogen": "4.56"}),
        ("Conventional", {"crp": "12.34", "d_dimer": "1234", "fibrinogen": "456"}),
        ("Default", values),
    ):
        page.get_by_role("radio", name=system, exact=True).click()
        for name, text in shown.items():
            expect(box(page, name)).to_have_value(text)
            box(page, name).press("Enter")
        expect_risk_of(page, "bs-ewm", **values)
        expect(page.locator(".waterfall")).to_have_text(explanation)
    field(page, "crp").get_by_role("button", name="mg/L").click()
    expect(box(page, "crp")).to_have_value("12.34")
    expect_risk_of(page, "bs-ewm", **values)


def test_a_unit_tapped_while_typing_names_what_is_typed(page):
    visit(page, "covid-mortality", age="70")
    box(page, "urea").fill("14")
    field(page, "urea").get_by_role("button", name="mmol/L").click()
    expect(field(page, "urea").get_by_role("button")).to_have_text("mg/dL BUN")
    expect(box(page, "urea")).to_have_value("14")
    expect_risk_of(page, "covid-mortality", age=70, bun=14)


def test_a_choice_is_one_tap_and_a_second_makes_it_unknown_again(page):
    visit(page, age="60", sbp="120")
    choose(page, "triage_level", "1")
    expect_risk_of(page, "critical-illness", age=60, sbp=120, triage_level=1)
    choose(page, "triage_level", "1")
    expect(box(page, "triage_level").get_by_role("radio", checked=True)).to_have_count(0)
    expect_risk_of(page, "critical-illness", age=60, sbp=120)


def test_no_to_the_rest_leaves_answers_and_what_follows_from_others(page):
    visit(page, "covid-severity", age="60", bmi="35", spo2="96")
    page.get_by_role("heading", name="Conditions").click()
    choose(page, "diabetes", "Yes")
    tap(page, "No to the rest")
    expect(box(page, "diabetes").get_by_role("radio", name="Yes")).to_be_checked()
    expect(box(page, "hypertension").get_by_role("radio", name="No")).to_be_checked()
    expect(box(page, "obesity").get_by_role("radio", checked=True)).to_have_count(0)


def test_no_to_the_rest_does_not_deny_what_the_complaint_says(page):
    visit(page, age="30", pulse="80", complaint="34 weeks pregnant, headache, on enoxaparin")
    tap(page, "No to the rest")
    expect(box(page, "immunosuppressed").get_by_role("radio", name="No")).to_be_checked()
    for name in ("pregnant", "anticoagulated"):
        expect(field(page, name)).to_contain_text("The complaint says yes")


def test_six_zones_make_the_x_ray_score(page):
    visit(page, "bs-ewm", age="70", crp="50")
    page.get_by_text("Score it zone by zone").click()
    zones = page.locator(".zones").get_by_role("radiogroup").all()
    for zone, points in zip(zones, "012321", strict=True):
        expect(box(page, "brescia_score")).to_have_value("")
        zone.get_by_role("radio", name=points).click()
    expect(box(page, "brescia_score")).to_have_value("9")
    expect_risk_of(page, "bs-ewm", age=70, crp=50, brescia_score=9)


def test_injuries_by_paste_and_by_search(page):
    visit(page, "trauma", age="67", icd10="S06.5X0A s065x0a S06.5 S065")
    expect(field(page, "icd10").locator(".chip")).to_have_text(["S06.5X0A Traumatic subdural hemorrhage×"])
    box(page, "icd10").press("End")
    box(page, "icd10").press_sequentially(", broken wrist")
    code = page.get_by_role("option").first.inner_text().split()[0]
    page.keyboard.press("Enter")
    expect_risk_of(page, "trauma", age=67, icd10=f"S06.5X0A, {code}")
    tap(page, "S06.5X0A Traumatic subdural")
    expect(box(page, "icd10")).to_have_value(code)
    enter(page, icd10="S06.5, XYZ")
    expect(field(page, "icd10")).to_contain_text("unknown XYZ")
    expect_no_risk(page)
    expect(page.locator(".flags")).to_contain_text("Intracranial injury")


def test_the_complaint_shows_how_it_was_read_and_can_be_corrected(page):
    visit(page, age="50", complaint="dizzyness, denies chest pain, hx of stroke, xqzt")
    chips = field(page, "complaint").locator(".chip span")
    expect(chips).to_contain_text(["Not understood: xqzt", "Dizziness", "Denied: Chest pain", "Past: Stroke", "→"])
    expect(page.locator(".flags")).to_be_hidden()
    tap(page, "Denied: Chest pain")
    expect(page.locator(".flags")).to_contain_text("Chest pain")
    tap(page, "Red flag: Chest pain")
    expect(page.locator(".flags")).to_be_hidden()
    settled(page)
    tap(page, "Not understood: xqzt")
    page.keyboard.type("palpi")
    page.get_by_role("option", name="Palpitations").click()
    expect_risk_of(page, "critical-illness", age=50, complaint="dizziness, palpitations")


def test_a_childs_form_leaves_out_what_only_adults_use_unless_it_is_entered(page):
    visit(page, age="70", pulse="90")
    page.get_by_role("heading", name="Pain and history").click()
    choose(page, "dementia", "No")
    enter(page, age="14 months")
    expect(field(page, "age").get_by_text("years")).to_be_hidden()
    expect(field(page, "care_home")).to_be_hidden()
    expect(field(page, "dementia")).to_be_visible()
    enter(page, age="70")
    expect(field(page, "care_home")).to_be_visible()


def test_a_very_ill_child_gets_flags_and_a_reason_but_no_figure(page):
    visit(page, age="4", spo2="76")
    expect(page.locator(".flags")).to_contain_text("SpO2 under 80%")
    expect(risk(page)).to_contain_text("too few children as ill")
    expect_no_risk(page)


def test_markup_stays_text(page):
    markup = "<b>x</b> ![](x) =1+1 <img src=x>"
    visit(page, age="50", sbp="120", complaint=markup)
    expect(box(page, "complaint")).to_have_value(markup)
    expect(page.locator(".notes")).to_contain_text("<b>x</b>")
    enter(page, sbp="<img src=x>")
    expect(field(page, "sbp")).to_contain_text("“<img src=x>”")
    tap(page, "Bed 1")
    page.get_by_label("Bed label").fill("<img src=x>")
    tap(page, "Save")
    expect(page.locator(".bed")).to_contain_text("<img src=x>")
    expect(page.locator("#bedside img")).to_have_count(0)


def test_an_overlong_complaint_is_refused_with_the_limit(page):
    visit(page, age="50", complaint="pain " * 401)
    expect(field(page, "complaint")).to_contain_text("the limit is 2,000")


def test_both_pressures_can_be_typed_on_a_keypad_without_a_slash(page):
    visit(page, age="60")
    box(page, "sbp").press_sequentially("96")
    tap(page, "Type a slash")
    page.keyboard.type("60\n")
    expect(box(page, "dbp")).to_have_value("60")
    expect(box(page, "pulse")).to_be_focused()


def test_a_charted_text_fills_each_of_its_fields(page):
    visit(page, age="60")
    choose(page, "on_oxygen", "Yes")
    enter(page, spo2="95% RA")
    expect(box(page, "on_oxygen").get_by_role("radio", name="No")).to_be_checked()
    tap(page, "Undo")
    expect(box(page, "on_oxygen").get_by_role("radio", name="Yes")).to_be_checked()
    expect(box(page, "spo2")).to_have_value("")


def test_an_age_in_weeks_takes_only_digits_and_taps(page):
    visit(page, age="2", temperature="38.6")
    for unit in ("years", "months"):
        field(page, "age").get_by_role("button", name=unit).click()
    expect(page.locator(".bed")).to_contain_text("2 weeks")
    expect(page.locator(".flags")).to_be_visible()
    tap(page, "New patient")
    expect(field(page, "age").get_by_role("button")).to_have_text("years")


def test_a_search_says_when_nothing_matches_and_loses_no_earlier_injury(page):
    visit(page, "trauma", age="67")
    box(page, "icd10").fill("xqzt")
    expect(field(page, "icd10")).to_contain_text("No match")
    box(page, "icd10").fill("subdural, flail chest")
    page.get_by_role("option").first.click()
    expect(box(page, "icd10")).to_have_value("S06.5, S22.5, ")


def test_a_box_emptied_key_by_key_keeps_the_unit_on_show_and_a_tap_changes_it(page):
    visit(page, "bs-ewm", age="70", crp="95")
    unit = field(page, "crp").locator(".unit")
    unit.click()
    expect(box(page, "crp")).to_have_value("9.5")
    for expected, taps in ((120, 0), (12, 1)):
        box(page, "crp").press("End")
        for _ in box(page, "crp").input_value():
            page.keyboard.press("Backspace")
        expect(page.locator(".staleness")).to_be_visible()
        for _ in range(taps):
            unit.click()
        page.keyboard.type("12\n", delay=50)
        expect_risk_of(page, "bs-ewm", age=70, crp=expected)


def test_a_number_typed_over_one_that_named_its_unit_is_in_the_unit_on_show(page):
    visit(page, "bs-ewm", age="70", crp="9 mg/dL")
    enter(page, crp="12")
    expect(box(page, "crp")).to_have_value("12")
    expect(field(page, "crp").locator(".unit")).to_have_text("mg/dL")
    expect_risk_of(page, "bs-ewm", age=70, crp=120)
    visit(page, temperature="101.3")
    enter(page, temperature="39")
    expect(field(page, "temperature").locator(".unit")).to_have_text("°C")
    expect_risk_of(page, "critical-illness", age=70, temperature=39)


def test_a_charted_flow_stands_beside_the_oxygen_and_ends_with_its_patient(page):
    visit(page, age="66", spo2="94% on 15L")
    expect(page.locator("[data-name=on_oxygen] + [data-name=oxygen_flow] input")).to_have_value("15")
    tap(page, "Add bed")
    expect(field(page, "oxygen_flow")).to_have_count(0)


def test_a_yes_to_oxygen_offers_a_box_for_the_flow(page):
    visit(page, age="66", spo2="94")
    choose(page, "on_oxygen", "Yes")
    enter(page, oxygen_flow="15")
    expect_risk_of(page, "critical-illness", age=66, spo2="94% on 15L")


def test_a_charted_correction_takes_away_what_the_slip_had_filled_in(page):
    visit(page, age="66", sbp="120/80", spo2="94% on 15L")
    enter(page, sbp="90/P")
    expect(box(page, "dbp")).to_have_value("")
    enter(page, spo2="94% RA")
    expect_risk_of(page, "critical-illness", age=66, sbp=90, spo2="94% RA")
    tap(page, "Undo")
    expect_risk_of(page, "critical-illness", age=66, sbp=90, spo2="94% on 15L")
    enter(page, spo2="85")
    expect_risk_of(page, "critical-illness", age=66, sbp=90, spo2="85% on 15L")


def test_a_correction_that_was_a_new_set_gives_the_older_set_all_its_parts_back(page):
    page.clock.install()
    visit(page, age="66", sbp="120/80", spo2="94% on 15L")
    page.clock.fast_forward("03:00")
    enter(page, sbp="90/P", spo2="95% RA")
    tap(page, "No, it is a new set")
    for label, cells in (("DBP", ["80", "·"]), ("Oxygen flow", ["15", "·"]), ("On oxygen", ["yes", "no"])):
        expect(page.locator(".sets").get_by_role("row", name=label).get_by_role("cell")).to_have_text(cells)
