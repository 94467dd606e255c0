"""Validating one upload. This runs in a process of its own, and reads models but never writes one."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from triage_models.errors import InputError
from triage_models.exchange.tables import Column, Upload
from triage_models.inference.served import served_model
from triage_models.training.site.records import Layout, read_records, understood
from triage_models.training.site.report import blocks
from triage_models.training.site.summary import verdict_lines
from triage_models.training.site.validation import validation_of
from triage_models.ui.jobs import Report, serve_job


def work(job: dict[str, Any], content: bytes) -> Iterator[Report]:
    """Until an outcome is chosen, only the columns are reported."""
    try:
        model, layout = served_model(job["calculator"]), Layout(**job["layout"])
        table = understood(model, Upload(job["file_name"], content), layout)
        notes = [*filter(None, [table.doubt]), *table.sheet.notes]
        yield (
            {"columns": _shown(table.columns), "notes": notes, "sheets": table.sheet.sheets, "decimal": table.decimal},
            b"",
        )
        if layout.outcome:
            records = read_records(model, table, layout)
            yield {"rows": records.rows, "columns": _shown(records.table.columns)}, b""
            result = validation_of(model, records)
            shown = [each if isinstance(each, str) else asdict(each) for each in blocks(result)]
            news = {"verdict": result.verdict, "reasons": list(verdict_lines(result)), "questions": result.questions}
            yield {**news, "blocks": shown}, result.to_html().encode()
    except InputError as error:
        yield {"refusal": str(error)}, b""


def _shown(columns: Iterable[Column]) -> list[dict[str, Any]]:
    """A questioned column is not used, and its question comes with the verdict."""
    return [asdict(each) | {"used": each.used and not each.question, "question": ""} for each in columns]


if __name__ == "__main__":
    serve_job(work)
