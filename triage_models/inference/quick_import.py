"""A quicker import of XGBoost, for this project's own processes that only predict."""

import sys
from importlib import import_module


def import_xgboost_for_prediction() -> None:
    """XGBoost imports scikit-learn, and so pandas, if it can. That is a second's work, for `XGBClassifier` and its kin.

    They are unusable in this process afterwards, so never call this in one that belongs to a user of the package.
    """
    if "sklearn" in sys.modules:
        return
    # Python's documented way to make an import fail.
    sys.modules["sklearn"] = None  # type: ignore[assignment]
    try:
        import_module("xgboost")
    finally:
        del sys.modules["sklearn"]
