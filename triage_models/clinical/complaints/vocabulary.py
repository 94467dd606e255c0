"""The complaints and the words for them, from complaints.txt, words.txt and idioms.txt."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple


@dataclass(frozen=True)
class Complaint:
    """A chief complaint. Stored models refer to its `key` and `group`; `suggests` is "trauma", "covid" or None."""

    key: str
    label: str
    group: str
    red_flag: bool = False
    suggests: str | None = None

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def level(self) -> int | None:
        """The least urgent triage level that fits: 1 for what needs resuscitation now, 2 for another red flag."""
        if not self.red_flag:
            return None
        return 1 if "level 1" in TAGS.get(self.key, ()) else 2


class Entry(NamedTuple):
    """A heading line of a vocabulary file, split at its bars, and the lines indented below it."""

    section: str
    heading: list[str]
    lines: list[str]

    @property
    def terms(self) -> list[str]:
        return [term for line in self.lines for term in line.removesuffix(",").split(", ")]


def entries(path: Path) -> Iterator[Entry]:
    """The entries of a file. A line that is indented twice continues the one above."""
    section, entry = "", Entry("", [], [])
    for line in path.read_text(encoding="utf-8").replace("\n        ", " ").splitlines():
        if line.startswith(" "):
            entry.lines.append(line.strip())
        elif line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            entry = Entry(section, line.split(" | "), [])
            yield entry


COMPLAINT_ENTRIES = list(entries(Path(__file__).with_name("complaints.txt")))
WORD_ENTRIES = list(entries(Path(__file__).with_name("words.txt")))
IDIOM_ENTRIES = list(entries(Path(__file__).with_name("idioms.txt")))


def headings_in(section: str) -> dict[str, str]:
    """Each term in a section of words.txt, with its heading."""
    return {term: entry.heading[0] for entry in WORD_ENTRIES if entry.section == section for term in entry.terms}


DOUBT_WORDS = {entry.heading[0]: "|".join(entry.terms) for entry in WORD_ENTRIES if entry.section == "doubt"}
"""Each list of the [doubt] section, as a pattern."""
CIRCUMSTANCES = {each.heading[0] for each in WORD_ENTRIES + IDIOM_ENTRIES if each.section in ("state", "circumstance")}
CIRCUMSTANCES |= {"named_emergency", "medicine"}
TAGS = {key: {tag for tags in rest for tag in tags.split(", ")} for _, (key, _, *rest), _ in COMPLAINT_ENTRIES}
COMPLAINTS: Mapping[str, Complaint] = MappingProxyType(
    {
        key: Complaint(key, label, group, "red flag" in TAGS[key], min(TAGS[key] & {"trauma", "covid"}, default=None))
        for group, (key, label, *_), _ in COMPLAINT_ENTRIES
    }
)
