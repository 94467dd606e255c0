"""The parts of the GCS in words, as a flowsheet or an export of labels has them."""

import re

_NONE = r"none|nil|nr|no (\w+ )?(response|opening|movement)|does not open"
_POINTS = {
    "gcs_eye": (_NONE, "pain|pressure", "voice|speech|sound|verbal|command", "spontan"),
    "gcs_verbal": (_NONE, "sounds|incompre", "words|inappro", "confused|disorient", "orient"),
    "gcs_motor": (_NONE, "exten|decereb", "abnormal flex|^flexion to|decort", "withdraw|normal flex", "locali", "obey"),
}
"""From 1 point upwards. "Flexion" alone is 3 on some charts and 4 on others."""

GCS_PARTS = {part: len(responses) for part, responses in _POINTS.items()}
"""With the most points of each."""


def gcs_points(part: str, text: str) -> int | None:
    """None unless the words name one response, deny none, and give no other points."""
    # "No response to pain" names one response, and "oriented x3" has no points.
    text = re.sub(rf"^({_NONE}) to pain$|\bx ?[34]$", r"\1", text.lower())
    named = [points for points, words in enumerate(_POINTS[part], 1) if re.search(rf"\b({words})", text)]
    is_denied = named != [1] and re.search(r"\b(no|not|non|unable|only)\b|n't", text)
    agrees = all([int(digit)] == named for digit in re.findall(r"\d", text))
    return named[0] if len(named) == 1 and agrees and not is_denied else None
