"""Notes and reports that come as files. Plain text is taken as remarks, and no other kind can be read."""

import re
from base64 import b64decode
from collections.abc import Iterator
from email.message import Message

from triage_models.clinical.variables import quoted
from triage_models.exchange.fhir.contents import Item
from triage_models.exchange.fhir.datatypes import Attachment, Concept
from triage_models.exchange.fhir.record import Skipped
from triage_models.exchange.fhir.remarks import Remark
from triage_models.exchange.fhir.resources import Document, Report
from triage_models.exchange.fhir.times import LABORATORY_WINDOW, Clock
from triage_models.exchange.fhir.words import sentences

NOTE_UNREAD = "a recent note could not be read, and nothing else says why the patient came"

_PAPERWORK = re.compile(r"consent|instruction|education|insurance|privacy|directive|billing|\bid card", re.IGNORECASE)
_RESULTS = re.compile(r"radiolog|imaging|x-?ray|\b(ct|mri?|xr|cxr)\b|ultraso|laborator", re.IGNORECASE)
# What a note only fears, or says of someone else or another day.
_NOT_FOUND = re.compile(
    r"\b(family history|differential diagnos[ie]s|ddx|return (precautions|if))\b((?!\bbut\b)[^.;\n])*"
    r"|\b(rule out|r/o|low suspicion|allergies)\b((?!\bbut\b)[^.;,\n])*",
    re.IGNORECASE,
)
# A full line that goes on in lower case was only wrapped: "no evidence of / pneumothorax".
_WRAPPED = re.compile(r"(?<=[^\n]{50})\r?\n(?= *[a-z])")


def read_attachments(item: Item, holder: Document | Report, clock: Clock) -> Iterator[Remark | Skipped]:
    if isinstance(holder, Report) and (holder.members or any(each.words for each in holder.remarks)):
        # Its file only repeats its results or its conclusion.
        return
    kinds = (name for each in holder.category for name in (*each.names, *each.codes()))
    called = " ".join((*holder.code.names, holder.description, *kinds))
    if not holder.attachments or holder.is_void:
        return
    if _PAPERWORK.search(called) or not clock.is_recent(item.when, LABORATORY_WINDOW):
        yield item.skipped("it is paperwork, or is not of the last 24 hours.")
    elif text := "\n".join(filter(str.strip, map(_text, holder.attachments))):
        found = _NOT_FOUND.sub("", _WRAPPED.sub(" ", text))
        yield from (Remark(item, Concept(text=each), item.when) for each in sentences(found))
    else:
        what = f"the report {quoted(holder.code.words)}" if holder.code.words else "a recent report"
        unread = f"{what} could not be read" if isinstance(holder, Report) or _RESULTS.search(called) else NOTE_UNREAD
        yield item.skipped("only plain text that is sent in the record can be read.", unread)


def _text(attachment: Attachment) -> str:
    header = Message()
    header["Content-Type"] = attachment.content_type
    try:
        is_plain = header.get_content_type() == "text/plain"
        return b64decode(attachment.data).decode(header.get_content_charset("utf-8")) if is_plain else ""
    except (ValueError, LookupError):
        return ""
