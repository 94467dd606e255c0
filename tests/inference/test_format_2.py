"""A stored model keeps its meaning when the code around it changes."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import triage_models
from triage_models import assess
from triage_models.fitting.packing import folder_of
from triage_models.inference.folder import Folder
from triage_models.inference.model import outcomes_in
from triage_models.paths import ASSETS

KEPT = Path(__file__).with_name("format_1") / "models"
PATIENTS = {
    "critical-illness": {"age": 70, "sex": "male", "sbp": 103, "temperature": 38.26, "complaint": "suicidal thoughts"},
    "trauma": {"setting": "major", "age": 40, "sex": "male", "sbp": 103, "gcs": 12, "icd10": "T31.8, S06.5"},
}
EDITS = {
    "clinical/catalogue/bedside.py": [
        ("(0, 330), (110, 140)", "(0, 330), (100, 140)"),
        ("(36.1, 37.5), 1,", "(36.1, 37.5), 0,"),
        ('Option("female", "female", ("f", "woman")), ', ""),
        ('("m", "man"))', '("m", "man")), Option("female", "female")'),
    ],
    "clinical/complaints/complaints.txt": [("\nsuicidal_thoughts |", "\nsuicidal_ideation |")],
    "clinical/flags/combinations.txt": [("suicidal_thoughts", "suicidal_ideation")],
    "clinical/icd10/injury.py": [('"burn": r"T[23]"', '"burn": r"T2"')],
}
SCORE = """
import json, sys
from triage_models import assess
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.complaints import COMPLAINTS
assert VARIABLES["sbp"].usual[0] == 100 and "suicidal_ideation" in COMPLAINTS
patients = json.loads(sys.argv[2])
print(json.dumps({name: assess(name, models=sys.argv[1], **each).risk for name, each in patients.items()}))
"""


def test_a_changed_range_rounding_option_order_complaint_key_or_icd_table_moves_no_stored_risk(tmp_path):
    models, package = tmp_path / "models", tmp_path / "triage_models"
    for name in PATIENTS:
        folder_of(name, outcomes_in(Folder.read(KEPT / name)), site="Ours").write(models / name)
        assert json.loads((models / name / "card.json").read_bytes())["format"] == 4
    shutil.copytree(Path(triage_models.__file__).parent, package)
    (tmp_path / "assets").symlink_to(ASSETS)
    for file, edits in EDITS.items():
        text = (package / file).read_text()
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        (package / file).write_text(text)
    for folder in (models, KEPT, Path(__file__).with_name("format_2") / "fitted"):
        command = [sys.executable, "-c", SCORE, folder, json.dumps(PATIENTS)]
        after = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert after.returncode == 0, after.stderr
        before = {name: assess(name, models=folder, **each).risk for name, each in PATIENTS.items()}
        assert json.loads(after.stdout) == pytest.approx(before, abs=1e-9)
