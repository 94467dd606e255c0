"""A note or a report that comes as a file is read if it is plain text, and else is named where it could matter."""

from base64 import b64encode

import pytest
from fhir_resources import AT, PATIENT, SUBJECT, before, condition, content, observation

from triage_models.exchange.fhir import read_bundle

WRIST = condition("S52.501A")
PDF = {"contentType": "application/pdf", "data": "JVBERi0xLjQ="}
LINK = {"contentType": "text/plain", "url": "Binary/1"}
ORDINARY_NOTE = """HPI: tripped on a kerb. Denies chest pain, shortness of breath or headache.
Head: normocephalic, atraumatic.
Family history: father had an MI at 60.
Allergies: penicillin (anaphylaxis)
CT head, to rule out intracranial hemorrhage.
The ventricles and sulci are normal for age. There is no evidence of acute
intracranial hemorrhage.
Low suspicion for sepsis. Return if chest pain or fainting.
"""


def text(words, charset="utf-8"):
    return {"contentType": f"text/plain; charset={charset}", "data": b64encode(words.encode(charset)).decode()}


def document(attachment, called="ED note", hours=1, **fields):
    own = {"resourceType": "DocumentReference", "status": "current", "subject": SUBJECT, "date": before(hours)}
    return own | {"type": {"text": called}, "content": [{"attachment": attachment}], **fields}


def report(attachment, hours=1, **fields):
    own = {"resourceType": "DiagnosticReport", "status": "final", "subject": SUBJECT, "issued": before(hours)}
    return own | {"code": {"text": "CT head"}, "presentedForm": [attachment], **fields}


def unread(*resources):
    return " ".join(read_bundle(content(PATIENT, observation("8867-4", 80, "/min"), *resources), at=AT).unread)


@pytest.mark.parametrize(
    ("resource", "said"),
    [
        (document(text("Seen at 14:00.\nFound unresponsive in the cubicle.")), "Found unresponsive"),
        (document(text("no fever\nchest pain")), "chest pain"),
        (document(text("Rule out ICH, GCS 6")), "GCS 6"),
        (report(text("Akutes Subduralhämatom links.", "iso-8859-1")), "Subduralhämatom"),
        (report(PDF), "the report “CT head” could not be read"),
        (report(LINK), "could not be read"),
        (report({"contentType": "text/plain", "data": "/w=="}), "could not be read"),
        (report({"contentType": "text/plain; charset=none", "data": "YQ=="}), "could not be read"),
        (document(PDF, "Diagnostic imaging study"), "could not be read"),
    ],
)
def test_an_attachment_that_could_add_something_is_named(resource, said):
    assert said in unread(WRIST, resource)


@pytest.mark.parametrize(
    "resource",
    [
        document(text(ORDINARY_NOTE)),
        document(LINK),
        document(text("Call 911 for chest pain"), "Discharge instructions"),
        document(text("Found unresponsive"), hours=30),
        document(text("Found unresponsive"), context={"period": {"end": before(900)}}),
        document(text("Found unresponsive"), status="superseded"),
        document(text("Found unresponsive"), docStatus="entered-in-error"),
        report(text("Distal radius fracture.")),
        report(PDF, conclusion="No acute abnormality."),
        report(PDF, hours=30),
        report(PDF, status="cancelled"),
    ],
)
def test_an_ordinary_attachment_leaves_the_result_settled(resource):
    assert unread(WRIST, resource) == ""


def test_a_note_that_cannot_be_read_matters_where_nothing_else_says_why_the_patient_came():
    assert "a recent note could not be read" in unread(document(LINK))
    assert unread(document(LINK), observation("8661-1", valueString="abdominal pain")) == ""
    assert unread(document(PDF, "Consent")) == ""


@pytest.mark.parametrize(
    "note",
    [
        "Assessment: subdural hematoma",
        "Assessment and plan: septic shock",
        "CT shows subdural haematoma, awaiting neurosurgery",
        "Subdural haematoma awaiting neurosurgery",
        "Found unresponsive, high risk of aspiration",
        "Pain score 4 with crushing chest pain",
        "No known allergies but now unresponsive",
        "Low suspicion for PE but large pneumothorax on CXR",
    ],
)
def test_a_word_for_what_is_feared_reaches_no_further_than_its_clause(note):
    assert "was not scored" in unread(WRIST, document(text(note)))


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("S52.501A", "Colles fracture of the right wrist, reduced under haematoma block. Backslab applied."),
        ("S52.501A", "FOOSH injury. Tender distal radius. Neurovascularly intact."),
        ("S52.501A", "Right wrist injury. The fracture was reduced. Fracture clinic in one week."),
        ("S52.501A", "Seen by trauma and orthopaedics. Falls risk assessment done. Sepsis screen: negative."),
        ("S61.411A", "Laceration to right hand. Wound cleaned and closed with 3 sutures."),
        ("S72.001A", "Fractured neck of femur. Fracture confirmed. Awaiting CT for subdural."),
    ],
)
def test_a_note_may_speak_of_the_coded_injury_in_fewer_words(code, note):
    assert unread(condition(code), document(text(note))) == ""


@pytest.mark.parametrize(
    "note",
    [
        *("Hip fracture", "Open fracture of the distal radius", "The fracture is open", "Head injury", "Splean injury"),
        *("Major trauma", "Multiple injuries", "Severe injury", "Further injuries", "A second fracture", "Milzriss"),
        *("Wound cleaned", "Fracture of the odontoid", "Maisonneuve fracture", "Wrist injury and overdose"),
        *("Crush injury", "Penetrating injury", "Degloving injury", "Fracture reduced, splenic laceration"),
        *("Depressed fracture", "Unstable fracture", "One other fracture", "High energy injury"),
    ],
)
def test_but_not_of_another_or_a_graver_one(note):
    assert "was not scored" in unread(WRIST, document(text(note)))
