"""What was typed, made no finding, and could matter."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from triage_models.clinical.complaints.findings import VITAL_SITES, Finding
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.typos import is_ordinary

_MAY_BE_UNREAD = {"unknown", "number", "filler"}
_TESTS = {("lab",), ("troponin",), ("potassium",), ("hemoglobin",), ("sugar",), ("blood_pressure",), ("heart_rate",)}
_NOT = {"not", "wont", "isnt", "doesnt", "didnt", "hasnt", "dont", "wasnt", "no longer"}
# What it is grave to lack.
_POWERS = {"sound", "sounds", "noise", "cry", "tone", "output", "effort", "reflexes", "gag", "life", "air", "flow"}
_IDLE_SYMPTOMS = {"problem", "displaced", "discharge", "abnormal"}
_MINOR_GROUPS = {"minor_injury", "musculoskeletal", "skin", "eye_ear_or_mouth", "care_visit", "urinary", "genital"}
_PLAIN_WORDS = {("everyday",), ("person",)}
# Mild or grave by their details, which are often told in everyday words.
_DEPEND_ON_DETAILS = frozenset(
    {"syncope", "drowsiness", "headache", "numbness", "leg_weakness", "general_weakness", "unwell", "pallor"}
    | {"shortness_of_breath", "difficulty_breathing", "rapid_breathing", "wheezing", "asthma", "coughing_blood"}
    | {"abdominal_pain", "upper_abdominal_pain", "lower_abdominal_pain", "bleeding", "swallowed_object"}
    | {"depression", "self_harm", "psychosis", "agitation", "aggression", "drug_use", "allergic_reaction"}
    | {"drooling", "hoarseness", "difficulty_swallowing", "tingling", "facial_swelling", "hives", "unsteady_gait"}
    | {"pregnancy", "trunk_injury", "memory_loss"}
)
_FEWEST_WORDS_OF_A_STORY = 2


def unread(
    text: str, tokens: list[Token], unused: set[int], findings: list[Finding], present: list[Finding]
) -> list[str]:
    if not unused and _MAY_BE_UNREAD.isdisjoint([token.kind for token in tokens]):
        return []
    return [*_words(tokens, unused), *_negatives(tokens, findings, text), *_details(tokens, present, text)]


def _words(tokens: list[Token], unused: set[int]) -> list[str]:
    """The words that made no finding, and the results that were not read: "trop 450"."""
    unread: dict[int, str] = {}
    for position, token in enumerate(tokens):
        if (token.kind == "unknown" or position in unused) and not _is_beside_the_point(tokens, position):
            unread[position] = token.text
        elif token.kind == "number" and position:
            named = position - 2 if position > 1 and tokens[position - 1].text == ":" else position - 1
            is_timed = any(
                each.kind == "now" or each.names == ("time",) for each in tokens[position + 1 : position + 2]
            )
            if not is_timed and (named in unread or tokens[named].names in _TESTS):
                unread[named] = f"{tokens[named].text} {token.text}"
    return list(unread.values())


def _is_beside_the_point(tokens: list[Token], position: int) -> bool:
    """Whether a word is denied ("no clonus"), called normal ("gait steady"), or says nothing without a site."""
    token = tokens[position]
    before = [*takewhile(_is_in_clause, reversed(tokens[:position]))]
    after = [*takewhile(_is_in_clause, tokens[position + 1 :])]
    if any(each.text in _NOT for each in before + after):
        return False
    if token.kind == "symptom" and token.names[0] in _IDLE_SYMPTOMS:
        return True
    if token.kind == "site" and any(each.names == ("reassuring",) for each in before[:1] + after[:3]):
        return True
    is_power = token.text in _POWERS or (token.kind == "site" and token.names[0] in VITAL_SITES)
    listed = takewhile(lambda each: each.kind != "filler" or each.names[0] in ("degree", "place", "everyday"), before)
    return not is_power and any(each.kind in ("no", "denies") for each in listed)


def _is_in_clause(token: Token) -> bool:
    return token.kind not in ("comma", "stop")


def _negatives(tokens: list[Token], findings: list[Finding], text: str) -> Iterator[str]:
    """Each "no" or "not" that denies nothing. Everyday words can be grave together: "not making a sound"."""
    if findings and all(finding.complaint.group in _MINOR_GROUPS for finding in findings):
        return
    for position, token in enumerate(tokens):
        if token.kind not in ("no", "filler"):
            continue
        if token.text in _NOT or (
            token.text == "no" and not _POWERS.isdisjoint(each.text for each in tokens[position:])
        ):
            rest = _filler_after(tokens, position)
            is_loose = not any(position < finding.start <= position + len(rest) + 1 for finding in findings)
            if is_loose and any(each.names in _PLAIN_WORDS for each in rest):
                yield text[token.start : rest[-1].end]


def _details(tokens: list[Token], present: list[Finding], text: str) -> Iterator[str]:
    """Beside a complaint that may be grave, everyday words are not passed over: "wheezy, working hard"."""
    if any(finding.complaint.red_flag for finding in present):
        return
    # A bare site is taken for a pain there, but something else may have been said of it.
    if present and all(each.start == each.end and tokens[each.start].kind == "site" for each in present):
        told = [token.text for token in tokens if token.names == ("everyday",)]
        yield from told if len(told) >= _FEWEST_WORDS_OF_A_STORY else ()
    if _DEPEND_ON_DETAILS.isdisjoint(finding.complaint.key for finding in present):
        return
    for position, token in enumerate(tokens):
        if token.names == ("everyday",) and is_ordinary(token.text):
            yield token.text
        rest = _filler_after(tokens, position) if token.names == ("unable",) else []
        if any(each.names == ("everyday",) for each in rest):
            yield text[token.start : rest[-1].end]
    for is_break, run in groupby(tokens, lambda token: token.text in (",", ".", ";", "\n")):
        clause = list(run)
        if not is_break and _is_unread_story(clause):
            yield text[clause[0].start : clause[-1].end]


def _is_unread_story(clause: list[Token]) -> bool:
    """Whether it is all everyday words, with none that reassures or tells of a treatment."""
    if any(token.kind in ("complaint", "site", "symptom", "unknown") for token in clause):
        return False
    names = [token.names for token in clause]
    if ("reassuring",) in names or ("drug",) in names or ("no_denial",) in names:
        return False
    told = [each for each in names if each in (("everyday",), ("setting",), ("relative",))]
    return ("everyday",) in told and len(told) >= _FEWEST_WORDS_OF_A_STORY


def _filler_after(tokens: list[Token], position: int) -> list[Token]:
    return list(takewhile(lambda each: each.kind == "filler", tokens[position + 1 :]))
