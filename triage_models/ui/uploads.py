"""The upload box of the pages that take a spreadsheet."""

from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from triage_models.exchange.tables.files import MAX_UPLOAD_MB
from triage_models.ui.batch.columns import Corrections


def uploaded_table(page: str) -> tuple[UploadedFile, dict[str, Any]] | None:
    """The file, and what the page keeps about it between reruns. That is forgotten when the file goes or changes."""
    upload = st.file_uploader(
        "Patients", type=["csv", "tsv", "txt", "xlsx", "xlsm"], max_upload_size=MAX_UPLOAD_MB, key=f"{page}-upload"
    )
    if upload is None:
        st.session_state.pop(page, None)
        return None
    if st.session_state.get(page, {}).get("file") != upload.file_id:
        st.session_state[page] = {"file": upload.file_id, "corrections": Corrections(), "runs": 0}
    return upload, st.session_state[page]
