"""The vocabulary, indexed for reading."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from triage_models.clinical.complaints.spelling import fold, split
from triage_models.clinical.complaints.vocabulary import (
    COMPLAINT_ENTRIES,
    COMPLAINTS,
    WORD_ENTRIES,
    Complaint,
    headings_in,
)

Phrase = tuple[str, ...]


class Meaning(NamedTuple):
    """`kind` is "complaint", "site", "symptom", "filler" or the name of a cue."""

    kind: str
    names: tuple[str, ...] = ()
    state: str = ""
    mark: str = ""
    """A "?" for a mere hint of the complaint, "!" for a grave form of it."""


class Branch(dict[str, "Branch"]):
    """A phrase so far: what it means, if anything, and the words that may come next."""

    meaning: Meaning | None = None
    takes_measures = False
    """Whether the phrase holds with an amount, a degree or a side inside it: "vomited 500 ml fresh blood"."""

    def add(self, phrase: Phrase, meaning: Meaning, takes_measures: bool) -> None:
        branch = self
        for word in phrase:
            if word not in branch:
                branch[word] = Branch()
            branch = branch[word]
        branch.meaning, branch.takes_measures = meaning, takes_measures


def _level(meaning: Meaning) -> int | None:
    if meaning.kind != "complaint":
        return None
    return COMPLAINTS[meaning.names[0]].level or (2 if meaning.mark == "!" else None)


class Lexicon:
    """Phrases and what they mean, and the complaint that a site and a symptom make together."""

    def __init__(self) -> None:
        self.little = set(headings_in("little"))
        self.passed_over = {*self.little, *headings_in("loose")}
        self.measures = set(headings_in("measure"))
        self.same = {fold(word): fold(first) for word, first in headings_in("same").items()}
        self.broader = {entry.heading[0]: entry.heading[1] for entry in WORD_ENTRIES if len(entry.heading) > 1}
        self.spellings = {word: word for word in (*self.little, ",")}
        self.meanings: dict[Phrase, Meaning] = {(",",): Meaning("comma"), ("\n",): Meaning("stop")}
        self.pairs: dict[tuple[str, str], Complaint] = {}
        self.of_site: dict[str, set[Complaint]] = defaultdict(set)
        self._add_words()
        self._add_complaints()
        for term, state in headings_in("state").items():
            phrase = self._phrase(term)
            self.meanings[phrase] = self.meanings.get(phrase, Meaning("filler", ("drug",)))._replace(state=state)
        reversible = set(map(self.standard, headings_in("reversible")))
        for phrase, meaning in list(self.meanings.items()):
            if phrase[0] in reversible and _level(meaning):
                self.meanings.setdefault((*phrase[1:], phrase[0]), meaning)
            if phrase[0] == "unable":
                for words in (("not", "able"), ("could", "not"), ("can", "not"), ("can", "unable")):
                    self.meanings.setdefault((*words, *phrase[1:]), meaning)
        self.phrases = Branch()
        for phrase, meaning in self.meanings.items():
            ends = {phrase[0], phrase[-1]} - reversible
            # "No L pulse" is no arrest, "got 2 shots" no gunshot, and "took 2 pills" no overdose.
            takes_measures = _level(meaning) == 2 and (phrase[-1] == "blood" or not any(map(self._is_slight, ends)))
            self.phrases.add(phrase, meaning, takes_measures)
        self.words = {word for phrase in self.meanings for word in phrase}
        self.by_initial: dict[str, list[str]] = defaultdict(list)
        for word in self.spellings:
            self.by_initial[word[0]].append(word)

    def standard(self, word: str) -> str:
        """The form under which a word is indexed."""
        folded = fold(word)
        return self.same.get(folded, folded)

    def _is_slight(self, word: str) -> bool:
        """Whether a word says little by itself, so that it means another thing as soon as it leaves its phrase."""
        meaning = self.meanings.get((word,), Meaning("site"))
        return word in self.passed_over or word == "unable" or meaning.kind not in ("site", "symptom", "complaint")

    def _phrase(self, term: str) -> Phrase:
        words = term.split() if term.replace(" ", "").isalpha() and term.islower() else split(term)
        for word in words:
            if word not in self.spellings:
                self.spellings[word] = self.standard(word)
        inner = [word for word in words[1:-1] if word not in self.little]
        return tuple(self.spellings[word] for word in (*words[:1], *inner, *words[1:][-1:]))

    def _add_words(self) -> None:
        for entry in WORD_ENTRIES:
            section, name = entry.section, entry.heading[0]
            if section in ("quality", "loose", "measure", "reversible", "doubt"):
                continue
            meaning = Meaning(name) if section == "cue" else Meaning(section, (name,))
            for term in entry.terms:
                phrase = self._phrase(term)
                if section not in ("little", "same", "state"):
                    self.meanings.setdefault(phrase, meaning)

    def _add_complaints(self) -> None:
        parts = {"", *(entry.heading[0] for entry in WORD_ENTRIES if entry.section in ("site", "symptom"))}
        keys: dict[Phrase, dict[str, None]] = defaultdict(dict)
        marks = {}
        for entry in COMPLAINT_ENTRIES:
            key, label, *_ = entry.heading
            for term in (label, *entry.terms):
                site, plus, symptom = term.partition("+")
                if plus and site in parts and symptom in parts:
                    self.pairs[site, symptom] = COMPLAINTS[key]
                    self.of_site[site].add(COMPLAINTS[key])
                elif not self._is_composed(phrase := self._phrase(term.lstrip("?!"))) or term != label:
                    keys[phrase][key] = None
                    if term[0] in "?!":
                        marks[phrase] = term[0]
        for phrase, names in keys.items():
            self.meanings.setdefault(phrase, Meaning("complaint", tuple(names), mark=marks.get(phrase, "")))

    def _is_composed(self, phrase: Phrase) -> bool:
        # "Back pain" must stay two words, or "neck and back pain" would lose the neck.
        halves = ((phrase[:cut], phrase[cut:]) for cut in range(1, len(phrase)))
        kinds = ({self.meanings[half].kind for half in pair if half in self.meanings} for pair in halves)
        return {"site", "symptom"} in kinds


@cache
def lexicon() -> Lexicon:
    """The one lexicon, built on first use."""
    return Lexicon()


@cache
def compose(site: str, symptom: str) -> Complaint | None:
    """The complaint listed for this site and symptom, or for the nearest broader ones. Either may be empty."""
    for each_symptom in lineage(symptom):
        for each_site in lineage(site):
            if complaint := lexicon().pairs.get((each_site, each_symptom)):
                return complaint
    return None


@cache
def lineage(name: str) -> tuple[str, ...]:
    """A site or symptom, then ever broader ones."""
    broader = lexicon().broader.get(name)
    return (name, *lineage(broader)) if broader else (name,)
