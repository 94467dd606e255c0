"""An exception's message may quote a patient's value, so no log keeps more than its type and frames."""

import logging
import traceback
from typing import Any


def type_and_frames(error: BaseException) -> str:
    parts = [f"{type(error).__name__}, raised at\n", *traceback.format_tb(error.__traceback__)]
    if isinstance(error, BaseExceptionGroup):
        parts += map(type_and_frames, error.exceptions)
    return "".join(parts)


class _PrivateRecord(logging.LogRecord):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        quoted = (self.msg, *self.args) if isinstance(self.args, tuple) else (self.msg,)
        attached = self.exc_info[1] if self.exc_info else None
        # The log's own message goes too: libraries put the exception's text into it.
        if errors := [each for each in (attached, *quoted) if isinstance(each, BaseException)]:
            self.msg, self.args, self.exc_info = type_and_frames(errors[0]).rstrip(), None, None


def keep_values_out_of_logs() -> None:
    """Every logger in the process makes its records here, Streamlit's and uvicorn's included."""
    logging.setLogRecordFactory(_PrivateRecord)
