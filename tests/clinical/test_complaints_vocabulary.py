import csv
from collections import Counter

import pytest
from spellchecker import SpellChecker

from triage_models.clinical.complaints import COMPLAINTS, read_complaint, search_complaints
from triage_models.clinical.complaints.lexicon import lexicon
from triage_models.clinical.complaints.vocabulary import COMPLAINT_ENTRIES, TAGS
from triage_models.rebuild.cohorts.reasons_for_visit import complaint_of

TERMS = [(entry.heading[0], term) for entry in COMPLAINT_ENTRIES for term in entry.terms]
PHRASES = [(key, term) for key, term in TERMS if tuple(term.split("+")) not in lexicon().pairs]


def test_keys_are_unique_and_tags_are_known():
    assert len(COMPLAINTS) == len(COMPLAINT_ENTRIES)
    assert set().union(*TAGS.values()) == {
        "red flag",
        "level 1",
        "trauma",
        "covid",
        "condition",
        "event",
        "episode",
        "details",
    }


def test_a_label_reads_as_its_complaint_alone_and_after_another():
    for complaint in COMPLAINTS.values():
        reading = read_complaint(complaint.label)
        assert (reading.complaints, reading.unknown) == ((complaint,), ())
        assert read_complaint(f"leg pain, no fever; {complaint.label}").complaints[-1] == complaint


def test_no_term_is_shadowed_by_another():
    assert [term for key, term in PHRASES if COMPLAINTS[key] not in read_complaint(term).complaints] == []
    pairs = Counter(term for _, term in set(TERMS) - set(PHRASES))
    assert [pair for pair, count in pairs.items() if count > 1] == []


@pytest.mark.parametrize("grave", ["chest pain", "unresponsive", "left sided weakness", "not breathing"])
def test_no_neighbour_hides_a_red_flag(grave):
    neighbours = [term for _, term in PHRASES] + [complaint.label for complaint in COMPLAINTS.values()]
    texts = [text for term in neighbours for text in (f"{term} {grave}", f"{grave} {term}")]
    assert [text for text in texts if not any(each.red_flag for each in read_complaint(text).complaints)] == []


def test_no_english_word_is_taken_for_a_typo():
    words = [word for word, _ in SpellChecker().word_frequency.dictionary.most_common(30_000) if word.isalpha()]
    mistaken = [word for word in words if word.isascii() and read_complaint(word).corrected]
    assert mistaken == [], "add these to real_words.txt"


@pytest.mark.parametrize(
    ("query", "first"),
    [("ches", "chest_pain"), ("sob", "shortness_of_breath"), ("unres", "unresponsive"), ("haemopt", "coughing_blood")],
)
def test_search_finds_labels_and_synonyms_from_their_first_letters(query, first):
    assert search_complaints(query)[0].key == first


def test_search_keeps_to_its_limit():
    assert len(search_complaints("pain", limit=3)) == 3
    assert search_complaints("unres") == [COMPLAINTS["unresponsive"]]
    assert search_complaints(" ") == search_complaints("zorbing") == []


@pytest.mark.parametrize(
    ("text", "code"),
    [("unresponsive", 58400), ("ams", 11650), ("rt side weakness", 12300), ("arrest", 58370), ("sepsis", 20310),
     ("mvc", 58050), ("fall", 58100), ("cp", 10501), ("epigastric pain", 15453), ("itchy eye", 13202)],
)  # fmt: skip
def test_typed_text_meets_its_survey_code(text, code):
    assert read_complaint(text).complaints == (complaint_of(code, age=70),)


def test_survey_codes_are_covered_and_every_group_has_visits(shared):
    with (shared / "cohorts/nhamcs/rfv_labels.csv").open(encoding="utf-8") as file:
        mentions = {int(row["code"]): int(row["n_mentions"]) for row in csv.DictReader(file)}
    by_group = Counter()
    for code, count in mentions.items():
        if complaint := complaint_of(code, age=70):
            by_group[complaint.group] += count
    assert by_group.total() > 0.99 * sum(mentions.values())
    assert min(by_group[complaint.group] for complaint in COMPLAINTS.values()) >= 200
    assert complaint_of(-9, age=70) is None


def test_the_code_for_other_mental_symptoms_is_delirium_only_in_the_old():
    assert complaint_of(11650, age=25).key == "psychiatric_evaluation"
    assert complaint_of(11650, age=75).key == "altered_mental_status"
