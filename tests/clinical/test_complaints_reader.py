import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage_models.clinical.complaints import MAX_LENGTH, read_complaint
from triage_models.errors import InputError


def keys(complaints):
    return " ".join(complaint.key for complaint in complaints)


def table(text):
    return [tuple(cell.strip() for cell in line.split("|")) for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
    abd pain                                   | abdominal_pain
    dyspnoea                                   | shortness_of_breath
    LOC                                        | syncope
    gen weakness                               | general_weakness
    rt side weakness                           | stroke_signs
    Lt. leg numbness and weakness              | numbness stroke_signs leg_weakness
    R arm/leg numbness                         | stroke_signs
    weakness in both legs                      | leg_weakness
    left knee pain, weakness                   | knee_pain general_weakness
    motor weakness, dysarthria                 | stroke_signs slurred_speech
    alleged h/o RTA                            | road_accident
    n/v/d x3d                                  | nausea vomiting diarrhea
    s.o.b.                                     | shortness_of_breath
    c/o giddiness since morning                | dizziness
    mental change                              | altered_mental_status
    pain, chest                                | chest_pain
    ant. chest pain                            | chest_pain
    pt c/o DOE for 2 wks                       | shortness_of_breath
    neck and back pain                         | neck_pain back_pain
    pain in neck and back                      | neck_pain back_pain
    pain and swelling of L leg                 | leg_pain leg_swelling
    chest pain, swelling of ankle              | chest_pain foot_swelling
    chest pain difficulty breathing            | chest_pain difficulty_breathing
    difficulty breathing leg pain              | difficulty_breathing leg_pain
    L hand lac                                 | arm_laceration
    #L wrist                                   | hand_or_foot_fracture
    burn injury to forearm                     | burn
    right side pain                            | flank_pain
    knee pain, left                            | knee_pain
    right lower quadrant abdominal pain        | lower_abdominal_pain
    chest pain in pregnancy                    | chest_pain pregnancy_problem
    stabbing chest pain                        | chest_pain
    stabbing to chest                          | stab_wound
    eye pain OD                                | eye_pain
    fall, HI                                   | fall head_injury
    SI/HI                                      | suicidal_thoughts aggression
    vomited 3x with blood                      | vomiting vomiting_blood
    vomiting blood sugar 400                   | vomiting high_blood_sugar
    fever not responding to tylenol            | fever
    not responding to narcan                   | unresponsive overdose
    head strike on eliquis                     | head_injury head_injury_on_anticoagulants
    hit head, not on thinners                  | head_injury
    fell 20 ft                                 | fall major_trauma
    fell x2 foot pain                          | fall foot_pain
    80 y old stroke                            | stroke
    fell 4 feet                                | fall
    fever on chemo                             | sepsis
    took 30 tylenol                            | overdose
    took 2 tylenol for headache                | headache
    12/40 PV bleed                             | pregnancy vaginal_bleeding
    BP 80/40, O2 sat 82%                       | hypotension hypoxia
    temp 36.8, cough                           | cough
    temp 102                                   | fever
    r/o stroke                                 | stroke
    ?sepsis                                    | sepsis
    not breathing                              | respiratory_arrest
    no pulse                                   | cardiac_arrest
    not responding                             | unresponsive
    no urine output                            | low_urine_output
    can’t breathe                              | respiratory_distress
    no relief of chest pain                    | chest_pain
    no meds chest pain                         | chest_pain
    not severe chest pain                      | chest_pain
    -chest pain -sob                           | chest_pain shortness_of_breath
    """),
)
def test_reads_every_word(text, expected):
    reading = read_complaint(text)
    assert (keys(reading.complaints), reading.denied, reading.unknown) == (expected, (), ())


@pytest.mark.parametrize(
    ("text", "affirmed", "denied"),
    table("""
    denies chest pain                          |                  | chest_pain
    chest pain: denies                         |                  | chest_pain
    no cp or sob                               |                  | chest_pain shortness_of_breath
    denies cp, sob                             |                  | chest_pain shortness_of_breath
    no fever, cp, or sob                       |                  | fever chest_pain shortness_of_breath
    denies neck or back pain                   |                  | neck_pain back_pain
    no breathing difficulty                    |                  | difficulty_breathing
    no left sided weakness                     |                  | stroke_signs
    chest pain (-)                             |                  | chest_pain
    no fever but chest pain                    | chest_pain       | fever
    no fever, chest pain                       | chest_pain       | fever
    no fever chest pain                        | chest_pain       | fever
    denies fever, chest pain                   | chest_pain       | fever
    denies fever, cough since 2 days           | cough            | fever
    denies fever, unresponsive, cough          | unresponsive cough | fever
    denies fever, not eating                   | poor_intake      | fever
    denies fever; Cough                        | cough            | fever
    denies LOC, c/o hip pain                   | hip_pain         | syncope
    no chest pain but pressure                 | chest_discomfort | chest_pain
    headache, no n/v                           | headache         | nausea vomiting
    fall -LOC                                  | fall             | syncope
    fall (+) headstrike (-) LOC                | fall head_injury | syncope
    nausea(-) dizziness(+)                     | dizziness        | nausea
    f/c (+/-)                                  | fever            | chills
    fever (-) chest pain                       | fever chest_pain |
    trop neg chest pain                        | chest_pain       |
    hcg neg abd pain                           | abdominal_pain   | pregnancy
    covid neg sob                              | shortness_of_breath | covid
    hit head no LOC on warfarin                | head_injury head_injury_on_anticoagulants | syncope
    fall neg LOC                               | fall             | syncope
    fall on warfarin, no head strike           | fall             | head_injury
    no cp yesterday. cp today                  | chest_pain       |
    """),
)
def test_denial_has_its_scope(text, affirmed, denied):
    reading = read_complaint(text)
    assert (keys(reading.complaints), keys(reading.denied)) == (affirmed, denied)


@pytest.mark.parametrize(
    ("text", "affirmed", "past"),
    table("""
    hx of stroke                               |              | stroke
    stroke 3 years ago, knee pain              | knee_pain    | stroke
    pmh: CVA, MI, DM. c/o cough                | cough        | stroke heart_attack diabetes
    k/c/o DM HTN with chest pain               | chest_pain   | diabetes hypertension
    hx seizures, fell                          | fall         | seizure
    known HTN, STEMI                           | heart_attack | hypertension
    seizure 3 years ago                        |              | seizure
    h/o seizure                                | seizure      |
    h/o chest pain                             | chest_pain   |
    hx stroke today                            | stroke       |
    """),
)
def test_history_is_not_today(text, affirmed, past):
    reading = read_complaint(text)
    assert (keys(reading.complaints), keys(reading.past)) == (affirmed, past)


@pytest.mark.parametrize(
    ("text", "affirmed", "family"),
    table("""
    mother had a stroke at 50                  |              | stroke
    mother had a stroke                        | stroke       |
    anxious, her father died of a heart attack | anxiety      | heart_attack
    husband has covid, cough                   | cough        | covid
    FHx MI, chest pain                         | chest_pain   | heart_attack
    per his wife had a stroke                  | stroke       |
    wife says he had a seizure                 | seizure      |
    mother had a stroke this morning           | stroke       |
    wife died overdose                         | overdose     |
    mother has chest pain                      | chest_pain   |
    """),
)
def test_a_relatives_illness_is_not_the_patients(text, affirmed, family):
    reading = read_complaint(text)
    assert (keys(reading.complaints), keys(reading.family)) == (affirmed, family)


@pytest.mark.parametrize(
    ("text", "expected", "typo", "word"),
    table("""
    chest pian          | chest_pain           | pian        | pain
    siezure             | seizure              | siezure     | seizure
    unconcious          | unresponsive         | unconcious  | unconscious
    hypotention         | hypotension          | hypotention | hypotension
    neumonia            | pneumonia            | neumonia    | pneumonia
    difficulty breating | difficulty_breathing | breating    | breathing
    abdpain             | abdominal_pain       | abdpain     | abd pain
    """),
)
def test_typos_are_mended_and_shown(text, expected, typo, word):
    reading = read_complaint(text)
    assert (keys(reading.complaints), reading.corrected) == (expected, ((typo, word),))


@pytest.mark.parametrize("text", ["couch", "strike", "hypotonia", "sbb", "cvq", "=1+1", "<b>x</b>", "![](x)", "가슴"])
def test_other_words_and_markup_are_only_unknown(text):
    reading = read_complaint(text)
    assert (reading.complaints, reading.corrected, reading.unknown) == ((), (), (text,))


def test_unknown_words_are_shown_beside_what_was_understood():
    reading = read_complaint("pt c/o L ankle pain x 3 days after zorbing")
    assert (keys(reading.complaints), reading.unknown) == ("ankle_pain", ("zorbing",))


def test_an_accent_typed_as_its_own_character_does_not_split_a_word():
    reading = read_complaint("cough, mi\u0308e")
    assert (keys(reading.complaints), reading.unknown) == ("cough", ("m\u00efe",))


def test_a_text_over_the_limit_is_refused():
    assert keys(read_complaint("cough".ljust(MAX_LENGTH)).complaints) == "cough"
    with pytest.raises(InputError, match="2,001 characters; the limit is 2,000") as error:
        read_complaint("x" * (MAX_LENGTH + 1))
    assert error.value.fields == ("complaint",)


PIECES = "no denies hx or and , . ; : / - (-) (+/-) -loc left chest leg pain weak blood bp 80 temp took hr in cp fall"


@given(st.text(max_size=80) | st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join))
def test_any_text_is_read_and_a_grave_complaint_added_to_it_stands(text):
    reading = read_complaint(f"{text}; Chest pain")
    assert "chest_pain" in keys(reading.complaints).split()
    assert len({*reading.complaints, *reading.denied}) == len(reading.complaints) + len(reading.denied)
    assert hash(read_complaint(text)) == hash(read_complaint(text))


def test_real_typed_complaints(shared):
    with (shared / "cohorts/mimic-iv-ed-demo/triage.csv").open(encoding="utf-8") as file:
        readings = [read_complaint(row["chiefcomplaint"]) for row in csv.DictReader(file)]
    assert sum(bool(reading.complaints) for reading in readings) >= 0.95 * len(readings)
    for word, key in {"dyspnea": "shortness_of_breath", "fall": "fall", "chest": "chest_pain", "n/v": "nausea"}.items():
        with_word = {reading for reading in readings if word in reading.text.lower()}
        assert with_word
        assert all(key in keys(reading.complaints).split() for reading in with_word)


@pytest.mark.parametrize(
    "text",
    ["[ ] chest pain [x] cough", "[X] cough [ ] chest pain", "☐ Chest pain\n☑ Cough", "Chest pain [ ] Cough [✓]",
     "cough [x], chest pain []", "Chest pain [ ] yes [x] no, cough [x] yes [ ] no", "cough; [ ] chest pain"],
)  # fmt: skip
def test_an_empty_box_denies_its_label(text):
    reading = read_complaint(text)
    assert (keys(reading.complaints), keys(reading.denied), reading.unknown) == ("cough", "chest_pain", ())


@pytest.mark.parametrize("text", ["[x] chest pain [ ] cough", "cough [ ] chest pain [x]", "chest pain: yes [x] no [ ]"])
def test_a_ticked_box_affirms_its_label(text):
    assert keys(read_complaint(text).complaints) == "chest_pain"
