"""`triage-models cards`."""

import sys


def cards() -> None:
    """Print how each shipped model was made and how well it did, in Markdown."""
    from triage_models.calculators import CALCULATORS
    from triage_models.exchange.model_report.document import document
    from triage_models.inference.library import load_model

    sys.stdout.write(document([load_model(name) for name in CALCULATORS]))
