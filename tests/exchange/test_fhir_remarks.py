"""Notes, answers and results without a field make a result provisional only where they add to what was read."""

import pytest
from fhir_resources import AT, ICD10, PATIENT, SUBJECT, before, concept, condition, content, observation, quantity

from triage_models.exchange.fhir import read_bundle

SNOMED, WHO = "http://snomed.info/sct", "http://hl7.org/fhir/sid/icd-10"
NEWS2 = concept("1104051000000101", SNOMED)
YEARS_AGO = 50_000


def read(*resources):
    return read_bundle(content(PATIENT, *resources), at=AT)


def notes(*texts, **fields):
    return {"note": [{"text": text, **fields} for text in texts]}


def pulse(**fields):
    return observation("8867-4", 80, "/min", **fields)


def named(text, value=None, unit="", hours=1, **fields):
    return observation("", value, unit, hours, code={"text": text}, **fields)


def resource(kind, status, **fields):
    return {"resourceType": kind, "status": status, "subject": SUBJECT, **fields}


def report(conclusion):
    return resource("DiagnosticReport", "final", effectiveDateTime=before(1), conclusion=conclusion)


def asked(text, link_id="1", **answer):
    return {"linkId": link_id, "text": text, "answer": [answer]}


def form(*items, status="completed"):
    group = {"linkId": "group", "item": list(items)}
    return resource("QuestionnaireResponse", status, authored=before(1), item=[group])


def order(text, status="active", hours=1, **fields):
    return resource("ServiceRequest", status, code={"text": text}, authoredOn=before(hours), **fields)


def medicine(kind, status, text, **fields):
    return resource(f"Medication{kind}", status, medicationCodeableConcept={"text": text}, **fields)


def given(text, status="completed", hours=1):
    return medicine("Administration", status, text, effectiveDateTime=before(hours))


IN_USE = resource("DeviceUseStatement", "active", device={"reference": "Device/v"}, recordedOn=before(72))
ON_AIR = named("O2 Device", valueString="Room air", hours=2)
ADDS = {
    "vasopressor": ([given("Norepinephrine via femoral line", "in-progress", 72)], "vasopressor"),
    "vasopressor ordered": ([medicine("Request", "active", "vasopressin", authoredOn=before(1))], "vasopressor"),
    "adrenaline given": ([given("Adrenaline 500 micrograms")], "vasopressor"),
    "vasopressor in a note": ([pulse(**notes("Started on noradrenaline"))], "noradrenaline"),
    "ventilator": ([IN_USE, {"resourceType": "Device", "id": "v", "type": concept("706172005", SNOMED)}], "Intubated"),
    "device not sent": ([IN_USE], "device in use was not sent"),
    "ventilation for days": (
        [resource("Procedure", "in-progress", code=concept("40617009", SNOMED), performedDateTime=before(72))],
        "Intubated",
    ),
    "oxygen ordered": ([ON_AIR, order("Oxygen 6 L/min")], "On oxygen"),
    "oxygen as a medicine": ([ON_AIR, given("Oxygen")], "On oxygen"),
    "intensive care ordered": ([order("Admit to ICU")], "ICU"),
    "dispensed": ([medicine("Dispense", "completed", "Warfarin", whenHandedOver=before(240))], "anticoagulants"),
    "dexamethasone for weeks": ([medicine("Request", "active", "dexamethasone", authoredOn=before(900))], "steroids"),
    "deep sedation": ([named("RASS", -5)], "RASS"),
    "fixed pupil": ([named("R Pupil Reaction", valueString="Fixed")], "Pupil"),
    "suicide screen": ([form(asked("Any thoughts of killing yourself?", valueBoolean=True))], "killing"),
    "rate of an ECG": ([named("Ventricular Rate", 170, "/min")], "170"),
    "breathing in words": ([named("Respirations", valueString="Agonal")], "Respiratory rate"),
    "note of a vital sign": ([pulse(**notes("Patient found unresponsive"))], "unresponsive"),
    "number in a note": ([pulse(**notes("Pain score 8, manual BP 70/40"))], "70/40"),
    "end of a long note": ([pulse(**notes("Comfortable. " * 300 + "Now unresponsive"))], "unresponsive"),
    "note of an unlisted diagnosis": ([condition("R55", **notes("Takes warfarin"))], "warfarin"),
    "new note of an old diagnosis": (
        [condition("G40.9", hours=YEARS_AGO, **notes("Still seizing", time=before(1)))],
        "seizing",
    ),
    "another injury in a note": ([condition("S52.5", WHO, **notes("Also has rib fractures"))], "rib"),
    "another injury in a report": ([condition("S06.5", WHO), report("Subdural haematoma. C2 fracture.")], "C2"),
    "evidence in words": ([condition("R55", evidence=[{"code": [{"text": "GCS 7"}]}])], "GCS 7"),
    "evidence as a code": ([condition("W19", WHO, evidence=[{"code": [concept("35486000", SNOMED)]}])], "35486000"),
    "evidence not sent": ([condition("R55", evidence=[{"detail": [{"reference": "Observation/9"}]}])], "not sent"),
    "INR": ([observation("6301-6", 8.2, "{INR}")], "INR 8.2"),
    "INR by name, as text": ([named("PT-INR (POC)", valueString=">10")], "INR >10"),
    "potassium": ([named("Kalium", 7.1, "mmol/L")], "potassium 7.1"),
    "sodium": ([observation("2951-2", 112, "mmol/L")], "sodium 112"),
    "venous pH": ([observation("2746-6", 7.05, "[pH]")], "pH 7.05"),
    "calcium": ([named("Calcium [Moles/volume] in Serum", 3.8, "mmol/L")], "calcium 3.8"),
    "bare NEWS2": ([observation("", 9, "{ScoreOf}", code=NEWS2)], "NEWS2 9"),
    "MEWS above its vital signs": ([pulse(), named("MEWS Score", valueInteger=6)], "6"),
    "ticked in a form": ([form(asked("Chest pain", valueBoolean=True))], "Chest pain"),
    "chosen in a form": ([form(asked("Main problem", valueCoding={"display": "Stab wound"}))], "Stab wound"),
    "number in a form": ([form(asked("Respiratory rate", valueInteger=38), status="in-progress")], "38"),
    "undated emergency": ([condition("A41.9", onsetDateTime=None)], "sepsis"),
    "emergency that came late": ([condition("A41.9", hours=50, recordedDate=before(1))], "sepsis"),
    "symptom in words": ([condition("", code={"text": "Shortness of breath"}, hours=48)], "Shortness"),
    "words graver than the code": ([condition("", code=concept("W19", WHO) | {"text": "Fall, subdural"})], "subdural"),
    "date of delivery": ([observation("11778-8", valueDateTime="2024-05-01")], "Pregnant"),
    "mechanism": ([named("Mechanism of injury", valueString="Motorcycle collision")], "Mechanism"),
    "steroid": ([resource("MedicationStatement", "active", medicationReference={"display": "prednisone"})], "medicine"),
    "parts of two examinations": (
        [observation("9267-6", 4, "1", 10), observation("9270-0", 5, "1", 10), observation("9268-4", 2, "1")],
        "lacks one of its three parts",
    ),
    "report with an invalid element": ([report(["Subdural haematoma"])], "DiagnosticReport was not read"),
    "long sentence": ([condition("S52.5", WHO), report("rib fractures, " * 300)], "rib"),
    "flag with an invalid element": ([resource("Flag", "active", code="Neutropenic")], "Flag was not read"),
    "new on chronic": ([pulse(**notes("Chronic back pain, now unresponsive"))], "unresponsive"),
    "during": ([named("SpO2 during transfer", 80, "%")], "SpO2 80"),
}


@pytest.mark.parametrize(("resources", "words"), ADDS.values(), ids=ADDS)
def test_what_adds_is_named(resources, words):
    assert words in " ".join(read(*resources).unread)


SHOCKED = [observation("8480-6", 85, "mm[Hg]"), observation("8867-4", 135, "/min"), observation("9279-1", 22, "/min")]
ADDS_NOTHING = {
    "orders name what is feared": [order("CT head, stroke protocol", **notes("?sepsis")), order("Do not intubate")],
    "orders not under way": [order("Oxygen therapy PRN"), order("BiPAP", "revoked"), order("NIV", doNotPerform=True)],
    "oxygen since stopped": [order("Oxygen therapy", hours=5), ON_AIR],
    "not for shock": [
        given("lidocaine-EPINEPHrine 1%"),
        given("Norepinephrine", hours=200),
        medicine("Statement", "active", "Adrenaline auto-injector"),
    ],
    "today's dexamethasone": [given("dexamethasone 6 mg")],
    "standing alerts": [
        resource("Flag", "active", code={"text": text})
        for text in ("Penicillin allergy: anaphylaxis", "Not for resuscitation", "Not for ICU admission")
    ],
    "flowsheet": [
        named("SpO2 Alarm Limit Low", 88, "%"),
        named("Respirations", valueString="Even and unlabored"),
        named("Code Status", valueString="Full resuscitation"),
        named("Ventricular Rate", 84, "/min"),
        named("RASS", -1),
    ],
    "ordinary note": [pulse(**notes("Patient asleep, left arm", "Denies chest pain"))],
    "old note": [condition("I10", hours=YEARS_AGO, **notes("Came with a stroke"))],
    "note of a slip": [pulse(status="entered-in-error", **notes("Unresponsive; wrong patient"))],
    "laboratory's comment": [observation("33959-8", 0.1, "ng/mL", **notes("Over 2 suggests septic shock"))],
    "note that repeats": [condition("E11.9", **notes("Diabetes, on metformin"))],
    "report that repeats": [condition("S06.5", WHO), report("Small left subdural haematoma. No skull fracture.")],
    "chronic change": [report("Chronic small vessel ischemic changes.")],
    "therapeutic INR": [observation("6301-6", 2.6, "{INR}")],
    "INR since reversed": [observation("6301-6", 8.2, "{INR}", 6), named("INR", 1.4)],
    "mean pressure since risen": [observation("8478-0", 58, "mm[Hg]", 3), observation("8478-0", 80, "mm[Hg]")],
    "urine": [named("Sodium, urine", 100, "mmol/L"), observation("5803-2", 6.5, "[pH]")],
    "grave name": [named("Stroke volume", 70, "mL")],
    "named after an input": [
        named("Radial pulse", valueString="2+"),
        named("Nucleated RBC/100 WBC", 0, "%"),
        named("Oxygen saturation in Venous blood", 70, "%"),
    ],
    "words of its own code": [
        condition("", code=concept("S06.5X0D", ICD10) | {"text": "Subdural haematoma, follow-up"})
    ],
    "past in German": [condition("S06.5 Z", "http://fhir.de/CodeSystem/bfarm/icd-10-gm")],
    "low NEWS2": [observation("", 2, "{ScoreOf}", code=NEWS2)],
    "NEWS2 of its vital signs": [*SHOCKED, observation("", 8, "{ScoreOf}", code=NEWS2)],
    "points of a score": [pulse(hours=2), named("MEWS heart rate score", 0)],
    "screening form": [
        form(
            asked("Little interest or pleasure in doing things", "/44250-9", valueCoding={"display": "Several days"}),
            asked("How many family members do you live with?", valueDecimal=3),
            asked("Have you been told that you have high blood pressure?", valueBoolean=False),
            asked("Loss of consciousness?", valueString="No"),
            asked("Pregnant", valueCoding={"display": "No"}),
        )
    ],
    "impression": [resource("ClinicalImpression", "completed", date=before(1), summary="Viral illness")],
    "injury of a past visit": [
        resource("Encounter", "finished", id="e", period={"start": before(9001), "end": before(9000)}),
        condition("S06.5", onsetDateTime=None, encounter={"reference": "Encounter/e"}),
    ],
}


@pytest.mark.parametrize("resources", ADDS_NOTHING.values(), ids=ADDS_NOTHING)
def test_what_adds_nothing_leaves_the_result_settled(resources):
    assert read(*resources).unread == {}


def test_an_undated_injury_ends_with_its_visit():
    assert "icd10" not in read(*ADDS_NOTHING["injury of a past visit"]).inputs


def test_an_answer_under_a_loinc_code_is_read():
    record = read(form(asked("Pulse", "/85353-1/8867-4", valueQuantity=quantity(140, "/min"))))
    assert (record.inputs["pulse"], record.unread) == ("140", {})


def test_a_reported_nlr_is_read_until_newer_counts_give_one():
    reported = named("Neutrophil/lymphocyte ratio", 22, hours=5)
    assert read(reported).inputs["nlr"] == "22"
    assert "nlr" not in read(reported, observation("751-8", 5, "10*9/L"), observation("731-0", 1, "10*9/L")).inputs


def test_arrival_by_ambulance_is_read():
    mode = {"url": "https://example.org/ArrivalMode", "valueCodeableConcept": {"text": "Emergency road ambulance"}}
    for said in (
        named("Means of Arrival", valueString="Ambulance"),
        resource("Encounter", "arrived", extension=[mode]),
    ):
        assert read(said).inputs["ambulance"] == "yes"
    assert "ambulance" not in read(named("Means of Arrival", valueString="Walk-in, no ambulance")).inputs


def test_a_symptom_of_some_days_that_is_recorded_today_counts():
    assert read(condition("R06.0", WHO, hours=120, recordedDate=before(1))).inputs["dyspnea"] == "yes"


def test_a_share_of_the_white_cells_is_no_white_count():
    assert not read(observation("6690-2", 7, "10*9/L", hours=2), named("Nucleated RBC/100 WBC", 0, "/100 WBC")).unread
    assert "lymphocytes_pct" in read(named("Lymphocytes/100 leukocytes", 4, "%")).unread.values()
