"""Which pages there are."""

from dataclasses import dataclass
from pathlib import Path

from triage_models.calculators import CALCULATORS
from triage_models.paths import APP_ROOT

HOME = "critical-illness"


@dataclass(frozen=True)
class Page:
    name: str
    title: str

    @property
    def script(self) -> Path:
        return APP_ROOT / "pages" / f"{self.name.replace('-', '_')}.py"


BEDSIDE = tuple(Page(calculator.name, calculator.title) for calculator in CALCULATORS.values())
SECONDARY = tuple(Page(title.lower(), title) for title in ("Batch", "Evidence", "Teaching", "Validate"))
