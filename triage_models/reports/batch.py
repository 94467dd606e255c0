"""What is said of a scored table, in the terminal and on the Batch page."""

from collections.abc import Collection, Iterator

from triage_models.inference.model import Model


def assumed_setting(model: Model, inputs: Collection[str]) -> Iterator[str]:
    """The form shows the era or setting as a control. A table that has no column for it shows nothing."""
    chooser, (first, *others) = model.calculator.chooser, model.settings.values()
    # A site model may answer alike in both eras.
    other = next((each for each in others if each.outcomes != first.outcomes), None)
    if chooser and other and chooser not in inputs:
        yield (
            f"Every risk is that among {first.declared.population}. For {other.declared.population}, add a "
            f"column headed “{chooser}” that holds “{other.declared.name}”."
        )
