"""Tokens into findings: whole complaints, and body sites paired with their symptoms."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from triage_models.clinical.complaints.lexicon import lexicon
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import COMPLAINTS, Complaint

_SEPARATORS = {"comma", "and", "or", "slash", "stop", "no", "denies", "minus", "signs", "history"}
# These add nothing beside a more exact symptom: "burn injury", "bite wound".
_VAGUE = {"injury", "problem", "check"}


class Finding(NamedTuple):
    """A complaint, and the first and last token that a denial must reach to deny it."""

    start: int
    end: int
    complaint: Complaint


@dataclass
class _Group:
    """The positions of sites and symptoms that were typed together: "left leg pain", or just "neck"."""

    sites: list[int] = field(default_factory=list)
    symptoms: list[int] = field(default_factory=list)
    beside_complaint: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return min(self.sites + self.symptoms), max(self.sites + self.symptoms)

    @property
    def site_first(self) -> bool:
        return self.span[0] in self.sites


def find(tokens: list[Token]) -> tuple[list[Finding], list[int]]:
    """The findings in typed order, and the positions of sites and symptoms that made no complaint."""
    findings = [
        Finding(position, position, COMPLAINTS[key])
        for position, token in enumerate(tokens)
        if token.kind == "complaint"
        for key in token.names
    ]
    unused = []
    for groups in _lists(tokens):
        composed, left_over = _compose(groups, tokens)
        findings += composed
        unused += left_over
    return sorted(findings, key=lambda finding: finding.start), unused


def _lists(tokens: list[Token]) -> list[list[_Group]]:
    """Runs of groups that may lend each other a site or a symptom. A whole complaint ends a run."""
    lists: list[list[_Group]] = [[]]
    for _, chunk in groupby(range(len(tokens)), lambda position: tokens[position].kind in _SEPARATORS):
        parts = [position for position in chunk if tokens[position].kind in ("site", "symptom", "complaint")]
        beside_complaint = any(tokens[position].kind == "complaint" for position in parts)
        for is_complaint, positions in groupby(parts, lambda position: tokens[position].kind == "complaint"):
            if is_complaint:
                lists.append([])
            else:
                lists[-1] += _groups(list(positions), tokens, beside_complaint)
    return lists


def _groups(positions: list[int], tokens: list[Token], beside_complaint: bool) -> list[_Group]:
    runs = [list(run) for _, run in groupby(positions, lambda position: tokens[position].kind)]
    if len(runs) % 2 and len(runs) > 1 and len(runs[-2]) > 1 and tokens[runs[-2][0]].kind == "symptom":
        # "chest pain difficulty breathing": the last symptom belongs to the last site.
        runs[-2:-1] = [runs[-2][:-1], runs[-2][-1:]]
    groups = []
    for first in range(0, len(runs), 2):
        pair = [position for run in runs[first : first + 2] for position in run]
        sites = [position for position in pair if tokens[position].kind == "site"]
        groups.append(_Group(sites, [position for position in pair if position not in sites], beside_complaint))
    return groups


def _lender(groups: list[_Group], index: int) -> _Group | None:
    """The neighbour that holds what this group lacks: "neck and back pain", "pain and swelling of the leg"."""
    lacks_site = not groups[index].sites
    others = [(at, group) for at, group in enumerate(groups) if (group.sites if lacks_site else group.symptoms)]
    before = next((group for at, group in reversed(others) if at < index), None)
    after = next((group for at, group in others if at > index), None)
    if before and before.site_first == lacks_site:
        return before
    if after and (after.site_first != lacks_site or not (after.sites and after.symptoms)):
        return after
    return before


def _compose(groups: list[_Group], tokens: list[Token]) -> tuple[list[Finding], list[int]]:
    # Each symptom's sites, with the span that speaks for the pair.
    sites_of: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    lone_sites = []
    for index, group in enumerate(groups):
        lender = group if group.sites and group.symptoms else _lender(groups, index) or group
        for symptom in _exact(group.symptoms or lender.symptoms, tokens):
            sites = sites_of[symptom]
            for site in group.sites or lender.sites:
                if group.symptoms or site not in sites:
                    sites[site] = group.span
        if not group.symptoms and not lender.symptoms and not group.beside_complaint:
            lone_sites += group.sites

    findings, unused = [], []
    for group in groups:
        for symptom in _exact(group.symptoms, tokens):
            made = _complaints(symptom, sites_of[symptom], group.span, tokens)
            findings += made
            if not made and not group.beside_complaint:
                unused += [symptom, *sites_of[symptom]]
    spans = [range(finding.start, finding.end + 1) for finding in findings]
    unused = [position for position in unused if not any(position in span for span in spans)]
    for site in lone_sites:
        if complaint := lexicon().compose(tokens[site].names[0], ""):
            findings.append(Finding(site, site, complaint))
        else:
            unused.append(site)
    return findings, [position for position in unused if tokens[position].names != ("one_side",)]


def _exact(symptoms: list[int], tokens: list[Token]) -> list[int]:
    compose = lexicon().compose
    telling = [at for at in symptoms if tokens[at].names[0] not in _VAGUE and compose("", tokens[at].names[0])]
    is_hurt = any((complaint := compose("", tokens[at].names[0])) and complaint.suggests for at in telling)
    vague = _VAGUE if is_hurt else _VAGUE - {"injury"} if telling else set()
    return [at for at in symptoms if tokens[at].names[0] not in vague]


def _complaints(
    position: int, sites: dict[int, tuple[int, int]], own_span: tuple[int, int], tokens: list[Token]
) -> list[Finding]:
    known = lexicon()
    symptom = tokens[position].names[0]
    named = {tokens[site].names[0]: span for site, span in sites.items()}
    # A side says where, unless it stands alone or is weak. "RLQ abdominal pain" is one complaint.
    if len(named) > 1 and symptom != "weakness":
        named.pop("one_side", None)
    findings = [
        Finding(*span, complaint)
        for site, span in named.items()
        if not any(site in known.lineage(other)[1:] and span == named[other] for other in named)
        and (complaint := known.compose(site, symptom))
    ]
    if not findings and (complaint := known.compose("", symptom)):
        return [Finding(*own_span, complaint)]
    return findings
