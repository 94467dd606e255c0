"""Scores ask for consciousness in different ways; a nurse should answer once."""

import numpy as np

from triage_models.clinical.arrays import Values, first_known
from triage_models.clinical.scores.score import Span, points_if

# The GCS that each of A, C, V, P and U allows, then a blank.
_LEAST_GCS = np.array([15.0, 9, 5, 4, 3, 3])
_MOST_GCS = np.array([15.0, 14, 14, 12, 6, 15])


def gcs_span(gcs: Values, avpu: Values) -> Span:
    level = first_known(avpu, -1).astype(int)
    return first_known(gcs, _LEAST_GCS[level]), first_known(gcs, _MOST_GCS[level])


def if_not_alert(points: float, gcs: Values, avpu: Values, confusion: Values) -> Span:
    # "No new confusion" alone does not say that a patient is awake.
    return points_if(points, yes=(gcs < 15) | (avpu > 0) | (confusion == 1), no=(gcs == 15) | (avpu == 0))
