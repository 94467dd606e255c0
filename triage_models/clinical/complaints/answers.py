"""Templates of questions and answers: in `fever: no chest pain: yes`, each answer goes with the question before it."""

import re

from triage_models.clinical.complaints.tokens import END, Token

ANSWERED_NO = re.compile(r" ?[:?] ?(?:no|n|nil|none|denie[sd]) ?(?:[,.;\n]|$)")
"""What follows a question whose whole answer is no."""
_NO = {"no", "nil", "none", "denies", "denied", "neg", "negative", "-ve", "absent"}
# An answer in doubt leaves its question standing.
_YES = {"yes", "present", "unsure", "not sure", "maybe", "unknown"}
_ANSWERS = _NO | _YES | {"y", "n", "-"}
_BOXES = {"ticked", "unticked"}
_MARKS = {":", "?", "-"}
_ASKED = {"complaint", "site", "symptom"}
_IN_A_QUESTION = _ASKED | {"filler", "unknown", "now", "slash", "or", "history"}


def with_answers(tokens: list[Token]) -> list[Token]:
    """The tokens, with each "no" that answers a question read as "answered_no", and each "yes" as a full stop."""
    if not _BOXES.isdisjoint([token.kind for token in tokens]):
        tokens = _with_boxes(tokens)
    if _ANSWERS.isdisjoint([token.text for token in tokens]):
        return tokens
    tokens = list(tokens)
    # "LOC +, vomiting -"
    uses_signs = any(token.text == "+" and _ends_phrase(tokens, position) for position, token in enumerate(tokens))
    # From the right, because a "no" is known for an answer by the answered question that follows it.
    next_answer = None
    for position in reversed(range(len(tokens))):
        token = tokens[position]
        is_marked = position > 0 and tokens[position - 1].text in _MARKS
        is_no = token.text in _NO or (is_marked and token.text == "n")
        if token.text == "-" and uses_signs and _ends_phrase(tokens, position):
            tokens[position] = token.read_as("answered_no")
        elif token.text == "yes" or (is_marked and (token.text in _YES or token.text == "y")):
            tokens[position] = token.read_as("stop")
            # In "chest pain no sob yes nausea" the answers may as well come first.
            is_sure = is_marked or _ends_phrase(tokens, position) or _is_answered(tokens, position, next_answer)
            next_answer = position, is_sure
        elif is_no and _follows_question(tokens, position):
            if _ends_phrase(tokens, position) or token.text == "n" or _is_answered(tokens, position, next_answer):
                tokens[position] = token.read_as("answered_no")
                next_answer = position, True
            elif next_answer and _is_question(tokens[position + 1 : next_answer[0]]):
                tokens[position] = token.read_as("stop")
            elif is_marked and _has_free_answer(tokens, position):
                tokens[position] = token.read_as("answered_no")
                next_answer = position, True
    return tokens


def _with_boxes(tokens: list[Token]) -> list[Token]:
    """An empty box denies its label, which follows it unless the last box has none. "[ ] yes" is no answer at all."""
    boxes = [position for position, token in enumerate(tokens) if token.kind in _BOXES]
    label_first = boxes[0] > 0 and _ends_phrase(tokens, boxes[-1])
    read: dict[int, Token] = dict(enumerate(tokens))
    for box in boxes:
        label = box - 1 if label_first else box + 1
        if label in read and read[label].text in _ANSWERS:
            if read.pop(box).kind == "unticked":
                del read[label]
        elif tokens[box].kind == "ticked":
            read[box] = tokens[box].read_as("stop")
        else:
            read[box] = tokens[box].read_as("answered_no" if label_first else "no")
    return list(read.values())


def _follows_question(tokens: list[Token], position: int) -> bool:
    before = [token for token in tokens[max(position - 3, 0) : position] if token.text not in _MARKS]
    asked = before[-1] if before else END
    return asked.kind in _ASKED or bool(asked.state) or (bool(before) and tokens[position - 1].text in (":", "?"))


def _ends_phrase(tokens: list[Token], position: int) -> bool:
    return position + 1 == len(tokens) or tokens[position + 1].text in (",", ".", ";", ")", "\n")


def _is_answered(tokens: list[Token], position: int, next_answer: tuple[int, bool] | None) -> bool:
    """Whether one question, and then its sure answer, follow."""
    return bool(next_answer and next_answer[1] and _is_question(tokens[position + 1 : next_answer[0]]))


def _is_question(tokens: list[Token]) -> bool:
    words = [token for token in tokens if token.text not in _MARKS]
    return bool(words) and all(token.kind in _IN_A_QUESTION for token in words)


def _has_free_answer(tokens: list[Token], position: int) -> bool:
    """Whether a question follows that is answered in other words: "fever: no chest pain: since noon"."""
    mark = tokens[position - 1].text
    end = next((at for at in range(position + 1, len(tokens) - 1) if tokens[at].text == mark), None)
    if end is None or mark == "-":
        return False
    return _is_question(tokens[position + 1 : end]) and tokens[end + 1].kind in ("filler", "now", "number")
