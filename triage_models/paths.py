"""Where the app's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel carries the app inside the package; a checkout keeps it beside the package.
APP_ROOT = _PACKAGE / "app" if (_PACKAGE / "app").is_dir() else _PACKAGE.parent
ASSETS = APP_ROOT / "assets"
SHIPPED_MODELS = ASSETS / "models"

# How `serve --models DIR` reaches the Streamlit process.
MODELS_VARIABLE = "TRIAGE_MODELS_DIR"
