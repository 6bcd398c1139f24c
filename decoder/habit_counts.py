"""The counts behind `Habits`, which change in place as the user types."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.decoder.edge_cost import believed, discounted, pair_slot, repeated_picks
from qiaopin.decoder.user_layer import HABIT, PAIR, Habits
from qiaopin.lm.kernels import as_int, bare_kernel
from qiaopin.lm.ngram.vocabulary import MARKERS

_FIRST_WORD = len(MARKERS)
_MARKER_PROBABILITY = 0.05
# log10; that new text is in the style of the counts. What is typed is the user's usual style by
# definition, but documents may be one genre of the many that they write.
_TYPED_ODDS, _WRITTEN_ODDS = 0.5, -1.3

TALLY = np.dtype(
    [
        ("plain", np.float32),  # the word's probability without habits
        ("written", np.float32),
        ("typed", np.float32),
        ("picks", np.float32),
        ("followed", np.float32),  # the counts of the pairs that start with it
        ("kept", np.float32),  # the same, discounted
        ("hidden", np.int32),
    ]
)


class Weights(NamedTuple):
    mix: float = 0.2  # of the user's own bigram model, at most
    rescaling: float = 0.75  # the power of (the user's rate of a word / the model's)
    doubt: float = 3.0  # uses that are added to both of those
    own_share: float = 1.0  # of the user's own unigram model
    own_prior: float = 10_000.0  # words; with fewer than this, that model is mostly unknown
    unseen_share: float = 0.3  # of the user's next words, as against those that they have used
    pair_prior: float = 10.0  # the same for the pairs after one word
    common_prior: float = 50_000.0  # times that word's probability: anything may follow 的
    pick: float = 0.3  # what each pick takes off a word's cost
    most_picks: float = 8.0


class HabitCounts:
    def __init__(self, tallies: NDArray[np.void], pairs: NDArray[np.void]) -> None:
        """`tallies` (TALLY) has a place for each id, and `pairs` is a `Habits.pairs`."""
        self.tallies = tallies
        self.weights = Weights()
        self.habits = Habits(np.zeros(len(tallies), HABIT), pairs)
        self._room = len(pairs) * 2 // 3 - int(np.count_nonzero(pairs["first"]))
        self._weighed_total = 0.0
        self._total = self._written = float(tallies["written"].sum())

    def reserve(self, ids: int) -> None:
        if ids > len(self.tallies):
            more = ids - len(self.tallies) + 4096
            self.tallies = _extended(self.tallies, more)
            self.habits = self.habits._replace(words=_extended(self.habits.words, more))

    def count_words(
        self, ids: NDArray[np.int32], typed: NDArray[np.float32], picks: NDArray[np.float32]
    ) -> None:
        """Add to the counts. They take effect with `weigh`."""
        np.add.at(self.tallies["typed"], ids, typed)
        np.add.at(self.tallies["picks"], ids, picks)
        self._total += float(typed.sum())

    def count_pairs(self, changes: NDArray[np.void], replace: bool = False) -> None:
        """Add `changes` (PAIR), or let them replace what was typed. Then call `weigh`."""
        if len(changes) > self._room:
            old = self.habits.pairs
            size = 1 << (2 * (int(np.count_nonzero(old["first"])) + len(changes))).bit_length()
            self.habits = self.habits._replace(pairs=np.zeros(max(size, 1 << 12), PAIR))
            self._room = len(self.habits.pairs) * 2 // 3
            self.tallies["followed"] = self.tallies["kept"] = 0
            self._room -= _count_pairs(self.habits.pairs, self.tallies, old, False)
        self._room -= _count_pairs(self.habits.pairs, self.tallies, changes, replace)

    def fade(self, factor: float) -> None:
        """Scale all that was typed."""
        changes = self.habits.pairs[self.habits.pairs["typed"] > 0]
        changes["written"] = 0
        self._total -= (1 - factor) * float(self.tallies["typed"].sum())
        for field in ("typed", "picks"):
            self.tallies[field] *= factor
            changes[field] *= factor
        _count_pairs(self.habits.pairs, self.tallies, changes, True)
        self.weigh()

    def weigh(self, ids: NDArray[np.int32] | None = None) -> None:
        """Bring `habits` up to date for these ids, or for all."""
        if ids is None or self._total > 1.25 * self._weighed_total + 200:
            ids = np.arange(len(self.tallies), dtype=np.int32)
            self._weighed_total = self._total
        written_share = self._written / (self._total + self.weights.own_prior)
        odds = _TYPED_ODDS + (_WRITTEN_ODDS - _TYPED_ODDS) * written_share
        self.habits = self.habits._replace(odds=odds)
        _weigh(self.habits.words, self.tallies, ids, max(self._total, 0.0), self.weights)


def _extended(array: NDArray[np.void], more: int) -> NDArray[np.void]:
    # Joined as bytes, because numpy copies records field by field.
    zeros = np.zeros(more * array.itemsize, np.uint8)
    return np.concatenate([array.view(np.uint8), zeros]).view(array.dtype)


@bare_kernel
def _count_pairs(
    pairs: NDArray[np.void], tallies: NDArray[np.void], changes: NDArray[np.void], replace: bool
) -> int:
    """Returns the number of new pairs."""
    added = 0
    for index in range(len(changes)):
        change = changes[index]
        if not change.first:
            continue
        pair = pairs[pair_slot(pairs, as_int(change.first), as_int(change.second))]
        added += pair.first == 0
        old = believed(pair.written + pair.typed, pair.picks)
        pair.first, pair.second = change.first, change.second
        pair.written += change.written
        pair.typed = max(change.typed + (0 if replace else pair.typed), 0)
        pair.picks = max(change.picks + (0 if replace else pair.picks), 0)
        new = believed(pair.written + pair.typed, pair.picks)
        tallies[pair.first].followed += new - old
        tallies[pair.first].kept += discounted(new) - discounted(old)
    return added


@bare_kernel
def _weigh(
    habits: NDArray[np.void],
    tallies: NDArray[np.void],
    ids: NDArray[np.int32],
    total: float,
    weights: Weights,
) -> None:
    unseen = weights.unseen_share * total + weights.own_prior  # uses spread over all words
    plain_affinity = math.log10(unseen / (total + unseen))
    for word in ids:
        tally, habit = tallies[word], habits[word]
        count = believed(tally.written + tally.typed, tally.picks)
        expected = total * tally.plain
        habit.shift = habit.picked = habit.leave = habit.pair_scale = habit.affinity = 0
        if tally.plain > 0:
            ratio = (discounted(count) / tally.plain + unseen) / (total + unseen)
            habit.affinity = plain_affinity if count == 0 else min(math.log10(ratio), 1.0)
        if tally.plain > 0 and count + expected > 0.02 * weights.doubt:
            ratio = ((count + weights.doubt) / (expected + weights.doubt)) ** weights.rescaling
            own = weights.own_share * discounted(count) / (total + weights.own_prior)
            habit.shift = -math.log10(max(ratio, own / tally.plain))
        if tally.hidden:
            habit.picked = np.inf
        elif tally.picks > 0:
            picks = repeated_picks(tally.written + tally.typed, tally.picks)
            habit.picked = -weights.pick * min(picks, weights.most_picks)
        if tally.followed > 0:
            plain = tally.plain if word >= _FIRST_WORD else _MARKER_PROBABILITY
            prior = weights.pair_prior + weights.common_prior * plain
            habit.pair_scale = weights.mix / (tally.followed + prior)
            habit.leave = -math.log10(1 - habit.pair_scale * tally.kept)
        habit.seen = count > 0
