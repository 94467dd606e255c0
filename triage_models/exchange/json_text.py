"""JSON from outside, read strictly."""

import json
from typing import Any

from pydantic_core import from_json

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError


def read_json(content: bytes | str) -> Any:
    try:
        text = content.decode("utf-8-sig") if isinstance(content, bytes) else content
        # This parser refuses deep nesting and lone surrogates, but only the next one can see a repeated key.
        from_json(text.encode())
    except ValueError as error:
        raise InputError(f"This is not usable JSON in UTF-8: {error}.") from None
    return json.loads(text, object_pairs_hook=_one_value_each)


def json_text(parsed: object) -> str:
    try:
        return json.dumps(parsed)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"This is not usable JSON: {error}.") from None


def _one_value_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        for key, value in pairs:
            if members[key] is not value and members[key] != value:
                raise InputError(f"{quoted(key)} is given twice, with different values. Give one.", key)
    return members
