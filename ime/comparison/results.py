"""The methods that can be compared, and the tables that their results make."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import N_, _
from qiaopin.data.progress import Progress


class Family(NamedTuple):
    title: str
    measures: tuple[str, ...]
    methods: tuple[str, ...]


FAMILIES = {
    "lm": Family(
        N_("Language model"),
        (N_("Perplexity per character"), N_("Typing error, %")),
        ("laplace", "additive", "good-turing", "katz", "kneser-ney", "hmm", "neural"),
    ),
    "segmenter": Family(
        N_("Segmenter"),
        (N_("Word F1"),),
        ("forward", "backward", "two-way", "fewest", "probable", "hmm", "crf"),
    ),
    "tagger": Family(
        N_("Tagger"),
        (N_("Word F1"), N_("Word and tag F1")),
        ("hmm", "maxent-gis", "maxent-iis", "maxent", "memm", "svm", "svm-poly", "svm-rbf", "crf"),
    ),
}
_COSTS = (N_("Training, s"), N_("Thousand characters a second"), N_("Size, MB"))


class Result(NamedTuple):
    family: str
    name: str  # the method, and what sets this run of it apart
    measures: tuple[float, ...]  # as its family names them
    seconds: float  # of processor time, to train
    speed: float  # characters a second of processor time
    size: int  # bytes


class Failure(NamedTuple):
    """A method that could not be trained here. The others go on."""

    family: str
    name: str
    reason: str


Outcome = Result | Failure


def named(progress: Progress, name: str) -> Progress:
    """Says which method each stage belongs to."""
    return lambda stage, done, total: progress(f"{name}: {stage}", done, total)


def chosen_methods(names: Sequence[str]) -> dict[str, list[str]]:
    """By family. A name is a family, a method or `family:method`; no names at all choose all."""
    aliases = {
        (family, method): {family, method, f"{family}:{method}"}
        for family, about in FAMILIES.items()
        for method in about.methods
    }
    for name in names:
        if not any(name in known for known in aliases.values()):
            methods = ", ".join(dict.fromkeys([*FAMILIES, *(method for _f, method in aliases)]))
            message = _("{name!r} is not one of the methods: {methods}.")
            raise QiaopinError(message.format(name=name, methods=methods))
    chosen: dict[str, list[str]] = {family: [] for family in FAMILIES}
    for (family, method), known in aliases.items():
        if not names or known.intersection(names):
            chosen[family].append(method)
    return chosen


def markdown_tables(outcomes: Sequence[Outcome]) -> str:
    blocks = []
    for family, about in FAMILIES.items():
        own = [outcome for outcome in outcomes if outcome.family == family]
        if rows := [_cells(result) for result in own if isinstance(result, Result)]:
            titles = [_(title) for title in (about.title, *about.measures, *_COSTS)]
            rules = ["---", *["---:"] * (len(titles) - 1)]
            blocks.append("\n".join(map(_line, [titles, rules, *rows])))
        if failures := [f"- {f.name}: {f.reason}" for f in own if isinstance(f, Failure)]:
            blocks.append("\n".join(failures))
    return "\n\n".join(blocks) + "\n"


def _cells(result: Result) -> list[str]:
    speed = result.speed / 1000
    return [
        result.name,
        *(f"{value:,.1f}" for value in result.measures),
        f"{result.seconds:.2f}",
        f"{speed:,.0f}" if speed >= 10 else f"{speed:.1f}",
        f"{result.size / 1e6:.2f}",
    ]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
