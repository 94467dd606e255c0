from triage_models.cli import app

app(prog_name="triage-models")
