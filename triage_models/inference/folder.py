"""A model folder on disk: card.json, and the files whose checksums it lists. Reading one runs no code."""

import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from triage_models.errors import ModelError
from triage_models.inference import format_1
from triage_models.inference.card import FORMAT, Card

CARD = "card.json"
_PARTIAL = ".part"
_LEFT_OVER = re.compile(r"\.([0-9a-f]{16}\.new|[0-9a-f]{8}\.part)$")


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
    """Encodings, boosters in XGBoost's own format, and aggregates for the Evidence page."""
    version: str

    @classmethod
    def of(cls, card: Card, files: Mapping[str, bytes]) -> "Folder":
        return cls(card, files, _stored(card, files)["version"])

    def write(self, path: Path, *, replace: bool = False) -> None:
        """Whole or not at all: killed at any moment, it leaves what was there before, or the new model."""
        from filelock import FileLock

        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        # Two writers would each clear away the other's waiting files.
        with FileLock(path.with_name(f".{path.name}.lock")):
            check_writable(path, replace=replace)
            if (path / CARD).exists():
                self._commit(path)
            else:
                self._create(path)

    def _create(self, path: Path) -> None:
        draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}{_PARTIAL}")
        draft.mkdir()
        try:
            self._commit(draft)
            if path.exists():
                path.rmdir()
            draft.rename(path)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _commit(self, path: Path) -> None:
        """No portable call swaps folders. So new files wait beside the old, and replacing the card swaps them all."""
        stored, earlier = _stored(self.card, self.files), _listed_files(path) or ()
        waiting = {name: _waiting(path, name, checksum) for name, checksum in stored["files"].items()}
        for name, file in waiting.items():
            _put(file, self.files[name])
        _put(path / CARD, (json.dumps(stored, indent=1, ensure_ascii=False) + "\n").encode())
        for name, file in waiting.items():
            file.replace(path / name)
        for file in path.iterdir():
            if _LEFT_OVER.search(file.name) or (file.name in earlier and file.name not in self.files):
                file.unlink()

    @classmethod
    def read(cls, path: Path) -> "Folder":
        """A folder that is replaced meanwhile would seem damaged, so it is read again."""
        while True:
            card = stamp(path / CARD)
            try:
                return cls._read(path)
            except ModelError:
                if stamp(path / CARD) == card:
                    raise

    @classmethod
    def _read(cls, path: Path) -> "Folder":
        try:
            stored = json.loads((path / CARD).read_bytes())
            if stored["format"] > FORMAT:
                raise ModelError(
                    f"The model folder {path} has format {stored['format']}, and this release reads up to format "
                    f"{FORMAT}. Upgrade triage-models."
                )
            if stored["version"] != _version(stored):
                raise damaged(path, f"{CARD} has changed since it was written")
            files = {name: _content(path, name, checksum) for name, checksum in stored["files"].items()}
            if stored["format"] == 1:
                return cls(*format_1.migrated(stored, files), stored["version"])
            return cls(Card.model_validate(stored), files, stored["version"])
        except OSError as error:
            raise damaged(path, f"{Path(error.filename).name} cannot be read ({error.strerror})") from None
        except (ValidationError, ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError):
            raise damaged(path, f"{CARD} is not a whole model card") from None


def stamp(file: Path) -> tuple[int, ...]:
    """What changes when the file does."""
    try:
        status = file.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


def check_writable(path: Path, *, replace: bool) -> None:
    """A model may go where there is nothing, and when asked, over another model. Never over anything else."""
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    if _listed_files(path) is None:
        raise ModelError(f"{path} is not a readable model folder, so nothing is written over it. Move it away.")
    if not replace:
        raise ModelError(f"{path} holds a model already. Choose another folder, or give --replace.")


def _listed_files(path: Path) -> list[str] | None:
    try:
        stored = json.loads((path / CARD).read_bytes())
        return list(stored["files"]) if "calculator" in stored else None
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None


def _waiting(path: Path, name: str, checksum: str) -> Path:
    return path / f"{name}.{checksum[:16]}.new"


def _put(file: Path, content: bytes) -> None:
    partial = file.with_name(f".{file.name}.{secrets.token_hex(4)}{_PARTIAL}")
    with partial.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(file)


def _content(path: Path, name: str, checksum: str) -> bytes:
    if Path(name).name != name:
        raise damaged(path, f"{CARD} names a file outside the folder")
    try:
        # A write that is under way, or was killed just after its card went in, has left this file waiting.
        content = _waiting(path, name, checksum).read_bytes()
    except FileNotFoundError:
        content = (path / name).read_bytes()
    if _checksum(content) != checksum:
        raise damaged(path, f"{name} has changed since it was written")
    return content


def _stored(card: Card, files: Mapping[str, bytes]) -> dict[str, Any]:
    stored = {**card.model_dump(mode="json"), "files": {name: _checksum(files[name]) for name in sorted(files)}}
    return {"version": _version(stored), **stored}


def damaged(path: Path, cause: str) -> ModelError:
    return ModelError(f"The model folder {path} is damaged or incomplete: {cause}. Restore it, or make it again.")
