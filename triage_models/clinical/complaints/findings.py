"""Tokens into findings: whole complaints, and body sites paired with their symptoms."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from triage_models.clinical.complaints.lexicon import compose, lexicon, lineage
from triage_models.clinical.complaints.tokens import END, Token
from triage_models.clinical.complaints.vocabulary import COMPLAINTS, Complaint

_SEPARATORS = {
    "comma",
    "and",
    "or",
    "slash",
    "stop",
    "no",
    "denies",
    "answered_no",
    "minus",
    "signs",
    "history",
    "family",
    "long_ago",
}
VITAL_SITES = {"airway", "breathing", "throat", "swallowing", "speech", "consciousness", "brain", "heart", "vision"}
_IDLE_ALONE = {"one_side", "check", "intake", "urine", "weight", "sleep", "muscle", "hearing", "arm", "leg"}
_OF_THE_SKIN = {"lump", "rash", "burn", "itch", "abscess", "ulcer", "redness", "bite"}
_LIMBS = {"arm", "hand", "leg", "limb"}
_JOINTS = {"one_side", "knee", "ankle", "hip", "toe"}
_NORMAL = {"normal", "ok", "okay", "fine", "nad", "wnl", "unaffected", "spared"}
# The longest list that shares one site or symptom.
_REACH = 6


class Finding(NamedTuple):
    """A complaint, and the first and last token that a denial must reach to deny it."""

    start: int
    end: int
    complaint: Complaint


def unlisted(start: int, end: int) -> Finding:
    """Words that make no complaint. They are weighed as a grave condition would be, so that they too stand in doubt."""
    return Finding(start, end, COMPLAINTS["stroke"])


def covered_by(findings: Iterable[Finding]) -> set[int]:
    """The positions of their tokens."""
    return {position for finding in findings for position in range(finding.start, finding.end + 1)}


@dataclass(slots=True)
class _Group:
    """The positions of sites and symptoms that were typed together: "left leg pain", or just "neck"."""

    sites: list[int]
    symptoms: list[int]
    span: tuple[int, int]
    beside_complaint: bool = False

    @property
    def whole(self) -> bool:
        return bool(self.sites and self.symptoms)

    @property
    def site_first(self) -> bool:
        return self.span[0] in self.sites


def find(tokens: list[Token]) -> tuple[list[Finding], set[int]]:
    """The findings in typed order, and the positions of sites and symptoms that made no complaint."""
    findings, has_parts = [], False
    for position, token in enumerate(tokens):
        if token.kind == "complaint":
            for key in token.names:
                findings.append(Finding(position, position, COMPLAINTS[key]))
        elif token.kind in ("site", "symptom"):
            has_parts = True
    if not has_parts:
        return findings, set()
    unused = []
    for groups in filter(None, _lists(tokens)):
        composed, left_over = _compose(groups, tokens)
        findings += composed
        unused += left_over
    findings += _overlooked(tokens, findings)
    unused += _unexplained(tokens, findings)
    return sorted(findings, key=lambda finding: finding.start), set(unused)


def _unexplained(tokens: list[Token], findings: list[Finding]) -> list[int]:
    """Each vital site that no finding speaks of, because a milder complaint beside it took it in."""
    vital = [at for at, token in enumerate(tokens) if token.kind == "site" and token.names[0] in VITAL_SITES]
    if not vital or any(finding.complaint.red_flag for finding in findings):
        return []
    found = {finding.complaint for finding in findings}
    return [at for at in vital if found.isdisjoint(lexicon().of_site[tokens[at].names[0]])]


def _overlooked(tokens: list[Token], findings: list[Finding]) -> list[Finding]:
    """However a run without punctuation was paired, a site and the very next symptom count if they are grave."""
    return [
        Finding(position, position + 1, complaint)
        for position, (site, symptom) in enumerate(pairwise(tokens))
        if site.kind == "site"
        and symptom.kind == "symptom"
        and (complaint := compose(site.names[0], symptom.names[0]))
        and complaint.red_flag
        and not any(each.complaint == complaint and each.start <= position <= each.end for each in findings)
        and (site.names != ("one_side",) or site.text.startswith("side"))
    ]


def _lists(tokens: list[Token]) -> list[list[_Group]]:
    """Runs of groups that may lend each other a site or a symptom. A whole complaint or a semicolon ends a run."""
    lists: list[list[_Group]] = [[]]
    runs: list[list[int]] = []
    of_phrase: list[_Group] = []
    beside_complaint = False
    for position, token in enumerate((*tokens, END)):
        if token.kind in ("site", "symptom"):
            if not runs or tokens[runs[-1][0]].kind != token.kind:
                runs.append([])
            runs[-1].append(position)
            continue
        is_complaint = token.kind == "complaint"
        if runs and (is_complaint or token.kind in _SEPARATORS):
            groups, runs = [each for each in _groups(runs, tokens) if not _is_called_normal(each, tokens)], []
            lists[-1] += groups
            of_phrase += groups
        # A denied symptom is not lent to a site before the denial: "sciatica down R leg, no weakness".
        is_new_subject = token.kind in ("no", "denies") and lists[-1] and not lists[-1][-1].symptoms
        if is_complaint or is_new_subject or token.text in (";", "\n"):
            lists.append([])
        beside_complaint |= is_complaint
        if token.kind in _SEPARATORS:
            for group in of_phrase:
                group.beside_complaint = beside_complaint
            of_phrase, beside_complaint = [], False
    return lists


def _is_called_normal(group: _Group, tokens: list[Token]) -> bool:
    """In "swelling, lips and tongue ok", the swelling is not theirs."""
    if group.symptoms:
        return False
    said = (token for token in tokens[group.span[1] :] if token.kind not in ("site", "and", "slash"))
    return next(said, END).text in _NORMAL


def _groups(runs: list[list[int]], tokens: list[Token]) -> list[_Group]:
    """Runs of sites and of symptoms, taken two by two."""
    if len(runs) % 2 and len(runs) > 1:
        # "Chest pain difficulty breathing": the last of the middle run belongs to what follows. A side goes with it.
        named = [at for at, position in enumerate(runs[-2]) if tokens[position].names != ("one_side",)]
        cuts = [at + 1 for at in named if at + 1 < len(runs[-2])]
        if cuts:
            runs[-2:-1] = [runs[-2][: cuts[-1]], runs[-2][cuts[-1] :]]
    groups = []
    for first in range(0, len(runs), 2):
        group = _Group([], [], (runs[first][0], runs[first : first + 2][-1][-1]))
        for run in runs[first : first + 2]:
            (group.sites if tokens[run[0]].kind == "site" else group.symptoms).extend(run)
        groups.append(group)
    return groups


def _lender(groups: list[_Group], index: int, tokens: list[Token]) -> _Group | None:
    """The neighbour that holds what this group lacks: "neck and back pain", "pain and swelling of the leg"."""
    group = groups[index]
    lacks_site = not group.sites
    sides = reversed(groups[max(index - _REACH, 0) : index]), groups[index + 1 : index + 1 + _REACH]
    before, after = (
        next((each for each in side if (each.sites if lacks_site else each.symptoms)), None) for side in sides
    )
    # "No lip or tongue swelling" speaks of one symptom, whatever came before.
    if group.sites and after and after.site_first and tokens[group.span[1] + 1].kind in ("or", "slash"):
        return after
    before_fits = before and before.site_first == lacks_site
    after_fits = after and (after.site_first != lacks_site or not after.whole)
    lender = after if after_fits and not before_fits else before
    return None if lender and lender.whole and lacks_site and not _shares_site(lender, group, tokens) else lender


def _shares_site(lender: _Group, group: _Group, tokens: list[Token]) -> bool:
    """Whether a symptom with no site belongs to the site of its neighbour, which has symptoms of its own."""
    sites = {tokens[position].names[0] for position in lender.sites}
    symptoms = {tokens[position].names[0] for position in lender.symptoms}
    word, follows_comma = tokens[group.span[0]].text, tokens[group.span[0] - 1].text == ","
    if follows_comma and symptoms == {"pain"} and (word == "weakness" or (word == "weak" and not sites & _LIMBS)):
        return False  # "Left knee pain, weakness"
    if "chest" in sites and symptoms <= _OF_THE_SKIN:
        return False  # "Rash on chest, sore"
    if tokens[group.span[0] - 1].kind == "site":
        return True  # "Increasing leg swelling"
    # It does in "testis high and tender", but not in "pain, difficulty breathing".
    return any(map(_alone, symptoms)) or (lender.site_first and any("trunk" in lineage(site) for site in sites))


def _alone(symptom: str) -> Complaint | None:
    return compose("", symptom)


def _compose(groups: list[_Group], tokens: list[Token]) -> tuple[list[Finding], list[int]]:
    if len(groups) == 1 and len(groups[0].sites) == len(groups[0].symptoms) == 1:
        # Most are as plain as "knee pain".
        complaint = compose(tokens[groups[0].sites[0]].names[0], tokens[groups[0].symptoms[0]].names[0])
        if complaint and not groups[0].beside_complaint:
            return [Finding(*groups[0].span, complaint)], []
    # Each symptom's sites, with the span that speaks for the pair.
    sites_of: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    lone_sites = []
    for index, group in enumerate(groups):
        lender = group if group.whole else _lender(groups, index, tokens) or group
        for symptom in _exact(group.symptoms or lender.symptoms, tokens):
            sites = sites_of[symptom]
            for site in group.sites or lender.sites:
                if group.symptoms or site not in sites:
                    sites[site] = group.span
        if not group.symptoms and not group.beside_complaint:
            # In "ear ache and temp", the ache is not the temperature's.
            lone_sites += [
                site
                for site in group.sites
                if not lender.symptoms or _is_own_complaint(tokens[site], [tokens[each] for each in lender.symptoms])
            ]

    findings, unused = [], []
    for group in groups:
        for symptom in _exact(group.symptoms, tokens):
            made = _complaints(symptom, sites_of[symptom], group.span, tokens)
            # "Migraine pain" and "electrical injury" are one complaint each.
            findings += [
                each for each in made if not (group.beside_complaint and each.complaint.key in ("pain", "injury"))
            ]
            if not made and not group.beside_complaint:
                unused += [symptom, *sites_of[symptom]]
    covered = covered_by(findings)
    unused = [position for position in unused if position not in covered]
    for site in lone_sites:
        if complaint := compose(tokens[site].names[0], ""):
            findings.append(Finding(site, site, complaint))
        # What was said of the heart was not read, and may be worse than a known disease.
        if not complaint or tokens[site].text == "heart":
            unused.append(site)
    return findings, [position for position in unused if _IDLE_ALONE.isdisjoint(lineage(tokens[position].names[0]))]


def _is_own_complaint(site: Token, symptoms: list[Token]) -> bool:
    """Whether a site is no part of the body, makes a complaint alone, and makes none with these symptoms."""
    name = site.names[0]
    if not compose(name, "") or compose(name, "pain"):
        return False
    return not any(compose(name, symptom.names[0]) for symptom in symptoms)


def _exact(symptoms: list[int], tokens: list[Token]) -> list[int]:
    """The symptoms, less those that add nothing: a "burn injury" is a burn, a "swelling problem" a swelling."""
    if len(symptoms) < 2:
        return symptoms
    names = {position: tokens[position].names[0] for position in symptoms}
    telling = [complaint for name in names.values() if name != "injury" and (complaint := _alone(name))]
    vague = {"problem", "check", "displaced"} if telling else set()
    if any(complaint.suggests == "trauma" for complaint in telling):
        vague.add("injury")
    return [position for position, name in names.items() if name not in vague]


def _may_be_stroke(sites: set[str], symptom: str) -> bool:
    """Whether a side matters in itself, and does not just say which knee."""
    if sites <= _JOINTS:
        return False
    regions = {region for site in sites for region in lineage(site)}
    is_sensory = symptom in ("numbness", "tingling")
    return "weakness" in lineage(symptom) or (is_sensory and len(regions & {"face", "arm", "leg"}) > 1)


def _complaints(
    position: int, sites: dict[int, tuple[int, int]], own_span: tuple[int, int], tokens: list[Token]
) -> list[Finding]:
    symptom = tokens[position].names[0]
    named = {tokens[site].names[0]: span for site, span in sites.items()}
    if len(named) > 1 and not _may_be_stroke(set(named), symptom):
        named.pop("one_side", None)
    # Of a site and a broader one typed together, only the narrower counts: "RLQ abdominal pain".
    findings = [
        Finding(*span, complaint)
        for site, span in named.items()
        if not any(site in lineage(other)[1:] and span == named[other] for other in named)
        and (complaint := compose(site, symptom))
    ]
    # A tightness or heaviness with no site is too often the chest's to pass as a pain.
    if not findings and (sites or symptom != "pressure") and (complaint := _alone(symptom)):
        return [Finding(*own_span, complaint)]
    return findings
