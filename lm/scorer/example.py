"""What the scorer learns from."""

from typing import NamedTuple

from qiaopin.lm.scorer.question import Question


class Example(NamedTuple):
    """A question from a real search, with the answer."""

    question: Question
    meant: str  # for each slot, the character that the writer had there
    choices: list[list[int]]  # per path and slot; a place among all the slots' choices
    costs: list[float]  # per path; by the n-grams, above the best
    errors: list[int]  # per path; wrong characters
