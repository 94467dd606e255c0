"""A model folder on disk: card.json, and the files whose checksums it lists. Reading one runs no code."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from triage_models.errors import ModelError
from triage_models.inference.card import FORMAT, Card

CARD = "card.json"


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _version(stored: Mapping[str, Any]) -> str:
    """A fingerprint of the card and, through its checksums, of every other file."""
    rest = {key: value for key, value in stored.items() if key != "version"}
    return _checksum(json.dumps(rest, sort_keys=True).encode())[:10]


@dataclass(frozen=True)
class Folder:
    card: Card
    files: Mapping[str, bytes]
    """Boosters in XGBoost's own format, and aggregates for the Evidence page."""
    version: str

    @classmethod
    def of(cls, card: Card, files: Mapping[str, bytes]) -> "Folder":
        return cls(card, files, _stored(card, files)["version"])

    def write(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (path / name).write_bytes(content)
        text = json.dumps(_stored(self.card, self.files), indent=1, ensure_ascii=False)
        (path / CARD).write_text(text + "\n", encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "Folder":
        try:
            stored = json.loads((path / CARD).read_bytes())
            if stored["format"] > FORMAT:
                raise ModelError(
                    f"The model folder {path} has format {stored['format']}, and this release reads up to format "
                    f"{FORMAT}. Upgrade triage-models."
                )
            if stored["version"] != _version(stored):
                raise _damaged(path, f"{CARD} has changed since it was written")
            files = {name: (path / Path(name).name).read_bytes() for name in stored["files"]}
            for name, content in files.items():
                if _checksum(content) != stored["files"][name]:
                    raise _damaged(path, f"{name} has changed since it was written")
            return cls(Card.model_validate(stored), files, stored["version"])
        except OSError as error:
            raise _damaged(path, f"{Path(error.filename).name} cannot be read ({error.strerror})") from None
        except (ValidationError, ValueError, KeyError, TypeError):
            raise _damaged(path, f"{CARD} is not a whole model card") from None


def _stored(card: Card, files: Mapping[str, bytes]) -> dict[str, Any]:
    stored = {**card.model_dump(mode="json"), "files": {name: _checksum(files[name]) for name in sorted(files)}}
    return {"version": _version(stored), **stored}


def _damaged(path: Path, cause: str) -> ModelError:
    return ModelError(f"The model folder {path} is damaged or incomplete: {cause}. Restore it, or make it again.")
