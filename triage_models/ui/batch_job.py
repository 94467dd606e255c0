"""Scoring one upload. A large one runs in a process of its own, so that no bedside form waits for it.

That process is given the file through one pipe, and reports through another: nothing reaches the disk.
"""

import codecs
import io
import json
import os
import subprocess
import sys
from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass, field
from threading import BoundedSemaphore
from typing import Any

import pandas as pd
import pyarrow as pa

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.listed import Listed
from triage_models.clinical.variables import Choice
from triage_models.errors import InputError
from triage_models.exchange.tables import Chunk, Scoring, Table, Upload, inputs_read_by, open_sheet, read_table
from triage_models.exchange.tables.files import is_workbook
from triage_models.exchange.tables.writing import as_text, write_table
from triage_models.inference.served import served_model

SMALL_BYTES = 50_000
"""A file this small is scored sooner than a process starts."""
MOST_PROCESSES = 2
OWN, INPUT = "own:", "input:"

_processes = BoundedSemaphore(MOST_PROCESSES)

Report = tuple[dict[str, Any], bytes]
"""News of a job, and any bytes that go with it."""


@dataclass(frozen=True)
class Job:
    calculator: str
    file_name: str
    columns: dict[str, str | None] = field(default_factory=dict)
    decimal: str | None = None
    sheet: str | None = None

    @property
    def suffix(self) -> str:
        """Of the results, which come back as the kind of file that was sent."""
        return ".xlsx" if is_workbook(self.file_name) else ".csv"


def reports(job: Job, content: bytes) -> Generator[Report, None, None]:
    """Closing the generator stops the job."""
    if len(content) <= SMALL_BYTES:
        yield from _work(job, content)
    elif not _processes.acquire(blocking=False):
        yield {"busy": True}, b""
    else:
        try:
            yield from _in_a_process(job, content)
        finally:
            _processes.release()


def _in_a_process(job: Job, content: bytes) -> Iterator[Report]:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # A traceback could quote a patient.
        stderr=subprocess.DEVNULL,
        env={**os.environ, "OMP_NUM_THREADS": "1"},
    ) as process:
        assert process.stdin and process.stdout
        try:
            if sys.platform != "win32":
                os.setpriority(os.PRIO_PROCESS, process.pid, 19)
            process.stdin.writelines([json.dumps(asdict(job)).encode(), b"\n", content])
            process.stdin.close()
            for line in process.stdout:
                news, size = json.loads(line)
                yield news, process.stdout.read(size)
            if process.wait():
                yield {"refusal": "Scoring stopped unexpectedly. Split the file, or use `triage-models batch`."}, b""
        finally:
            process.kill()


def _work(job: Job, content: bytes) -> Iterator[Report]:
    try:
        model = served_model(job.calculator)
        sheet = open_sheet(Upload(job.file_name, content), sheet=job.sheet)
        table = read_table(sheet, inputs_read_by(model), columns=job.columns, decimal=job.decimal)
        columns = [asdict(column) for column in table.columns]
        notes = [*filter(None, [table.doubt]), *sheet.notes]
        yield {"columns": columns, "notes": notes, "sheets": sheet.sheets, "decimal": table.decimal}, b""

        scoring, blocks, shown = Scoring(model, table), [], []
        for chunk in table.chunks():
            blocks.append(scoring.block(chunk))
            shown.append(_shown(table, chunk, scoring.added, blocks[-1]))
            yield {"progress": chunk.progress}, b""
        download = io.BytesIO()
        if job.suffix == ".csv":
            # Excel takes a CSV for UTF-8 only with this mark.
            download.write(codecs.BOM_UTF8)
        write_table(download, job.suffix, scoring.header, blocks)
        yield {"attached": "download"}, download.getvalue()
        yield {"attached": "rows"}, _packed(pa.concat_tables(shown))
        yield {"tally": scoring.tally(), "failed": scoring.failed, "account": list(scoring.account())}, b""
    except InputError as error:
        yield {"refusal": str(error)}, b""


def _shown(table: Table, chunk: Chunk, added: tuple[str, ...], block: list["pd.Series[Any]"]) -> pa.Table:
    """The rows for the page: their own cells as text, the results, and each input as it was understood."""
    width = len(table.columns)
    arrays = {f"{OWN}{place}": as_text(cells) for place, cells in enumerate(block[:width])}
    arrays |= {name: pa.array(column) for name, column in zip(added, block[width:], strict=True) if name != "model"}
    places = {name: place for place, column in enumerate(table.columns) if column.used for name in column.inputs}
    for name, place in places.items():
        entered = chunk.patients.entered[name]
        is_text = isinstance(entered, Listed)
        arrays[INPUT + name] = arrays[f"{OWN}{place}"] if is_text else pa.array(entered, from_pandas=True)
    return pa.table(arrays)


def inputs_of(row: dict[str, Any]) -> dict[str, object]:
    """One of the page's rows, as the inputs of one patient."""
    inputs = {key.removeprefix(INPUT): value for key, value in row.items() if key.startswith(INPUT)}
    for name, value in inputs.items():
        if isinstance(variable := VARIABLES[name], Choice) and value is not None:
            inputs[name] = variable.options[int(value)].value
    return inputs


def _packed(rows: pa.Table) -> bytes:
    packed = io.BytesIO()
    with pa.ipc.new_stream(packed, rows.schema) as stream:
        stream.write_table(rows)
    return packed.getvalue()


if __name__ == "__main__":
    for news, attached in _work(Job(**json.loads(sys.stdin.buffer.readline())), sys.stdin.buffer.read()):
        sys.stdout.buffer.writelines([json.dumps([news, len(attached)]).encode(), b"\n", attached])
        sys.stdout.buffer.flush()
