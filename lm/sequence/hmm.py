"""A hidden Markov model over any discrete data."""

import math
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.lm.sequence import hmm_kernels as kernels
from qiaopin.lm.sequence.hmm_kernels import Few, Numbers, Table

Observations = Sequence[Any] | NDArray[Any]

MAX_CELLS = 250_000_000  # steps of one sequence times states; each takes up to 16 bytes

_FEW_STATES = 4  # up to here, unrolled loops pay


class Decoding(NamedTuple):
    states: list[Any] | NDArray[np.int32]  # an array if the states have no names
    log_probability: float  # of these states and the observations together


class Training(NamedTuple):
    model: "HMM"
    log_likelihoods: list[float]  # before the first step, and after each


class HMM:
    """Probabilities by `start[state]`, `transitions[state, next]` and `emissions[state, symbol]`.

    `states` and `symbols` name the rows and columns with any hashable values; by default they are
    0, 1, 2... The symbol `HMM.OTHER`, if there is one, stands for all that are not listed.
    Logarithms are natural. A model never changes: training returns a new one.
    """

    OTHER = "<other>"

    def __init__(
        self,
        start: ArrayLike,
        transitions: ArrayLike,
        emissions: ArrayLike,
        states: Iterable[Hashable] | None = None,
        symbols: Iterable[Hashable] | None = None,
    ) -> None:
        self.start = _distributions(start, "start", 1)
        self.transitions = _distributions(transitions, "transitions", 2)
        self.emissions = _distributions(emissions, "emissions", 2)
        width, size = self.emissions.shape
        self.states, self.symbols = _names(states, width), _names(symbols, size)
        if self.start.shape != (width,) or self.transitions.shape != (width, width):
            raise QiaopinError(_("start, transitions and emissions must have the same states."))
        few = (0,) * width if width <= _FEW_STATES else ()
        # Copies, because compiled code is slower to accept read-only arrays.
        self._tables = self.start.copy(), self.transitions.copy(), self.emissions.T.copy(), few

    @classmethod
    def from_counts(
        cls,
        start: ArrayLike,
        transitions: ArrayLike,
        emissions: ArrayLike,
        states: Iterable[Hashable] | None = None,
        symbols: Iterable[Hashable] | None = None,
    ) -> Self:
        """Each row divided by its sum. A row of zeros becomes uniform."""
        return cls(_shares(start), _shares(transitions), _shares(emissions), states, symbols)

    @classmethod
    def from_labelled(
        cls, sequences: Iterable[Iterable[tuple[Hashable, Hashable]]], smoothing: float = 0.1
    ) -> Self:
        """Train by counting sequences of (symbol, state), adding `smoothing` to every count."""
        states: dict[Hashable, int] = {}
        symbols: dict[Hashable, int] = {}
        steps = []
        for sequence in sequences:
            before = -1
            for symbol, state in sequence:
                label = states.setdefault(state, len(states))
                steps.append((before, label, symbols.setdefault(symbol, len(symbols))))
                before = label
        if not steps:
            raise _nothing_to_learn()
        if smoothing:
            symbols.setdefault(cls.OTHER, len(symbols))
        previous, labels, observed = np.array(steps).T
        moves = np.full((len(states) + 1, len(states)), float(smoothing))  # the last row starts
        emissions = np.full((len(states), len(symbols)), float(smoothing))
        np.add.at(moves, (previous, labels), 1)
        np.add.at(emissions, (labels, observed), 1)
        return cls.from_counts(moves[-1], moves[:-1], emissions, states, symbols)

    @classmethod
    def random(
        cls, states: int | Sequence[Hashable], symbols: int | Sequence[Hashable], seed: int = 0
    ) -> Self:
        """A first guess for `baum_welch`, from the names of states and symbols or their numbers."""
        rows, columns = (range(n) if isinstance(n, int) else n for n in (states, symbols))
        chance, width = np.random.default_rng(seed), len(rows)
        start, transitions = 1 + chance.random(width), 1 + chance.random((width, width))
        emissions = 1 + chance.random((width, len(columns)))
        return cls.from_counts(start, transitions, emissions, rows, columns)

    def log_likelihood(self, observations: Observations) -> float:
        """By the forward algorithm; -inf if the model cannot produce them."""
        return kernels.log_likelihood(*self._tables, self._numbered(observations))

    def viterbi(self, observations: Observations) -> Decoding:
        """The likeliest sequence of states."""
        labels, total = kernels.best_states(*self._log_tables, self._held(observations))
        _require_possible(total)
        if isinstance(self.states, range):
            return Decoding(labels, total)
        return Decoding([self.states[label] for label in labels.tolist()], total)

    def posteriors(self, observations: Observations) -> Table:
        """The probability of each [step, state], given all the observations."""
        marginals, total = kernels.posteriors(*self._tables, self._held(observations))
        _require_possible(total)
        return marginals

    def baum_welch(
        self, sequences: Iterable[Observations], steps: int = 100, tolerance: float = 1e-4
    ) -> Training:
        """Train on observations alone, until a step gains less log-likelihood than `tolerance`."""
        numbered = [row for row in map(self._held, sequences) if len(row)]
        if not numbered:
            raise _nothing_to_learn()
        observed, bounds = np.concatenate(numbered), np.cumsum([0, *map(len, numbered)])
        room = np.empty((2, max(map(len, numbered)), len(self.start)))
        model, history = self, list[float]()
        for _step in range(steps):
            total, *counts = kernels.expected_counts(*model._tables, observed, bounds, room)
            _require_possible(total)
            history.append(total)
            if len(history) > 1 and total - history[-2] < tolerance:
                return Training(model, history)
            start, moves, emitted = counts
            model = self.from_counts(start, moves, emitted.T, self.states, self.symbols)
        last = sum(kernels.log_likelihood(*model._tables, row) for row in numbered)
        return Training(model, [*history, last])

    def sample(self, length: int, seed: int = 0) -> list[tuple[Any, Any]]:
        """A random sequence of (symbol, state)."""
        moves, emissions = np.vstack((self.transitions, self.start)), self.emissions
        draws = np.random.default_rng(seed).random((length, 2))
        walk = kernels.walk(moves.cumsum(1), emissions.cumsum(1), draws)
        return [(self.symbols[symbol], self.states[state]) for symbol, state in walk.tolist()]

    @cached_property
    def _log_tables(self) -> tuple[Table, Table, Table, Few]:
        with np.errstate(divide="ignore"):
            start, transitions, by_symbol = map(np.log, self._tables[:3])
        return start, transitions, by_symbol, self._tables[3]

    @cached_property
    def _columns(self) -> dict[Hashable, int]:
        return {symbol: column for column, symbol in enumerate(self.symbols)}

    def _numbered(self, observations: Observations) -> Numbers:
        if isinstance(observations, np.ndarray):
            if observations.ndim != 1:
                raise QiaopinError(_("A sequence of observations must have one dimension."))
            if observations.dtype.kind in "iu" and isinstance(self.symbols, range):
                numbers = np.ascontiguousarray(observations, np.int64)
                if kernels.are_below(numbers, len(self.symbols)):
                    return numbers
            observations = observations.tolist()
        if not isinstance(observations, Sequence):
            raise QiaopinError(_("A sequence of observations must have one dimension."))
        other = self._columns.get(self.OTHER, -1)
        numbers = np.array([self._columns.get(symbol, other) for symbol in observations], np.int64)
        if not kernels.are_below(numbers, len(self.symbols)):
            message = _("{symbol!r} is not one of the model's symbols.")
            raise QiaopinError(message.format(symbol=observations[int(numbers.argmin())]))
        return numbers

    def _held(self, observations: Observations) -> Numbers:
        """For the algorithms that keep a row for each step."""
        numbers, limit = self._numbered(observations), MAX_CELLS // len(self.start)
        if len(numbers) > limit:
            message = _("With this many states, a sequence may have {limit:,} steps at most.")
            raise QiaopinError(message.format(limit=limit))
        return numbers


def _distributions(values: ArrayLike, name: str, dimensions: int) -> Table:
    table = np.array(values, np.float64, order="C")
    if table.ndim != dimensions or not table.size or not (table >= 0).all():
        message = _("{name} must be a {count}-dimensional array of probabilities.")
        raise QiaopinError(message.format(name=name, count=dimensions))
    if not (np.abs(table.sum(-1) - 1) < 1e-6).all():
        raise QiaopinError(_("Each row of {name} must add up to 1.").format(name=name))
    table.flags.writeable = False
    return table


def _shares(counts: ArrayLike) -> Table:
    table = np.asarray(counts, np.float64)
    table = table + ~table.any(-1, keepdims=True)
    shares: Table = table / table.sum(-1, keepdims=True)
    return shares


def _names(given: Iterable[Hashable] | None, count: int) -> Sequence[Hashable]:
    if given is None or (isinstance(given, range) and given == range(count)):
        return range(count)
    names = tuple(given)
    if not len(names) == len(set(names)) == count:
        raise QiaopinError(_("Expected {count} different names.").format(count=count))
    return names


def _require_possible(log_probability: float) -> None:
    if log_probability == -math.inf:
        raise QiaopinError(_("The model gives these observations a probability of 0."))


def _nothing_to_learn() -> QiaopinError:
    return QiaopinError(_("There are no observations to train on."))
