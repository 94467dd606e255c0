"""Every rule works on columns, so that one patient and a million take the same path."""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
"""One number per patient. NaN is a blank, yes and no are 1 and 0, and a choice is its option's code."""

Mask = NDArray[np.bool_]

# A little over, to absorb the error of a unit conversion.
HALF = 0.500_000_001


def known(values: Values) -> Mask:
    # Only NaN is unequal to itself, and this is one step where `~np.isnan` is two.
    is_known: Mask = values == values
    return is_known


def first_known(values: Values, otherwise: Values | float) -> Values:
    return np.where(np.isnan(values), otherwise, values)


def yes_no(answer: Mask, *, given: Values) -> Values:
    """The answer as 1 or 0, and blank where the value that it rests on is."""
    return np.where(np.isnan(given), np.nan, answer)


def rounded(values: Values, decimals: int | NDArray[np.intp] = 0) -> Values:
    """Round halves up, as a clinician does; numpy rounds them to even."""
    scale = 10.0**decimals
    return np.floor(values * scale + HALF) / scale
