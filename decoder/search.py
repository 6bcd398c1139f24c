"""Beam Viterbi search: filling the lattice's columns, one after another.

For a column: extend the word prefixes by the syllables that end there, take the words that they
complete, and join each to the states where it starts.
"""

import numpy as np
from numpy.typing import NDArray

from qiaopin.decoder.edge_cost import word_cost
from qiaopin.decoder.lattice import LITERAL_ROOM, LITERAL_TIER, Beam, Lattice
from qiaopin.decoder.lexicon import Lexicon
from qiaopin.decoder.spelling_table import Kind
from qiaopin.decoder.syllable_graph import COLUMNS_PER_KEY
from qiaopin.decoder.user_layer import Habits
from qiaopin.lm.kernels import as_int, bare_kernel, inner_kernel
from qiaopin.lm.ngram.table import NgramTable
from qiaopin.lm.ngram.vocabulary import LATIN

Lexicons = tuple[Lexicon, Lexicon, Lexicon]

_ABBREVIATED, _LITERAL = int(Kind.ABBREVIATED), int(Kind.LITERAL)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_LEADING_SPELLING_COST = 2.5  # a word at the start, spelt this well, is always on offer


@bare_kernel
def fill_columns(
    lattice: Lattice,
    beam: Beam,
    lexicons: Lexicons,
    ngrams: NgramTable,
    habits: Habits,
    spelling_costs: NDArray[np.float32],
    steps: NDArray[np.void],
    first: int,
    last: int,
) -> None:
    """Fill columns `first` to `last`. `steps` are those into them, ordered by target."""
    next_step = 0
    floor = np.inf  # the best estimate in this key's columns so far
    for column in range(first, last + 1):
        if column % COLUMNS_PER_KEY == 1:
            floor = np.inf
        found = as_int(0)
        while next_step < len(steps) and steps[next_step].target == column:
            found, floor = _follow(
                lattice, beam, lexicons, spelling_costs, steps[next_step], found, floor
            )
            next_step += 1
        _keep_prefixes(lattice, beam, column, found, floor)
        _join_words(lattice, beam, lexicons, ngrams, habits, column)


@inner_kernel
def _follow(
    lattice: Lattice,
    beam: Beam,
    lexicons: Lexicons,
    spelling_costs: NDArray[np.float32],
    step: np.record,
    found: int,
    floor: float,
) -> tuple[int, float]:
    """Add to `lattice.found` the prefixes that `step` leads to."""
    source = lattice.columns[step.source]
    if step.kind == _LITERAL:
        if source.states:
            new = lattice.found[found]
            new.node, new.length = step.lowest, step.highest - step.lowest
            new.spelling, new.estimate = step.cost, source.best + step.cost
            new.start, new.source, new.parent = step.source, step.source, -1
            new.tier, new.kind = LITERAL_TIER, _LITERAL
            found += 1
        return found, floor
    room = len(lattice.found) - LITERAL_ROOM  # literals must always fit
    # Negative places stand for the roots of the lexicons: new words.
    for place in range(-len(lexicons) if source.states else 0, source.prefixes):
        tier, node, start = place + len(lexicons), 0, step.source
        spelling, loosest = 0.0, step.kind
        if place >= 0:
            old = lattice.prefixes[step.source, place]
            tier, node, start = old.tier, old.node, old.start
            spelling, loosest = old.spelling, max(old.loosest, step.kind)
            if tier == LITERAL_TIER:
                continue
        nodes = lexicons[tier].nodes
        child, end = as_int(nodes[node].first_child), as_int(nodes[node + 1].first_child)
        high = end
        while child < high:
            middle = (child + high) >> 1
            if nodes[middle].syllable < step.lowest:
                child = middle + 1
            else:
                high = middle
        while child < end and nodes[child].syllable <= step.highest and found < room:
            cost = spelling + step.cost + spelling_costs[step.row, nodes[child].syllable]
            estimate = lattice.columns[start].best + cost + nodes[child].estimate
            is_initial = place < 0 and step.kind == _ABBREVIATED and cost < np.inf
            if start == 0 and (cost <= _LEADING_SPELLING_COST or is_initial):
                floor, estimate = min(floor, estimate), -np.inf
            if estimate < floor + beam.prefix_margin:
                floor = min(floor, estimate) if estimate > -np.inf else floor
                new = lattice.found[found]
                new.node, new.spelling, new.estimate = child, cost, estimate
                new.start, new.source, new.parent = start, step.source, max(place, -1)
                new.tier, new.kind, new.loosest = tier, step.kind, loosest
                found += 1
            child += 1
    return found, floor


@inner_kernel
def _bin(lattice: Lattice, excess: float, margin: float) -> int:
    return int(max(excess, 0.0) / margin * len(lattice.histogram))


@inner_kernel
def _margin_for(lattice: Lattice, count: int, margin: float) -> float:
    """Narrow `margin` to about the first `count` of the histogram, and empty the histogram."""
    bins = len(lattice.histogram)
    total, kept = 0, 0
    for index in range(bins):
        kept += total < count
        total += lattice.histogram[index]
        lattice.histogram[index] = 0
    return margin * kept / bins


@inner_kernel
def _keep_prefixes(lattice: Lattice, beam: Beam, column: int, found: int, floor: float) -> None:
    margin = beam.prefix_margin
    if found > beam.prefixes:
        for place in range(found):
            excess = lattice.found[place].estimate - floor
            if excess < margin:
                lattice.histogram[_bin(lattice, excess, margin)] += 1
        margin = _margin_for(lattice, beam.prefixes, margin)
    kept = 0
    # Literals come last and go first: without them some keys would have no path at all.
    for place in range(found - 1, -1, -1):
        prefix = lattice.found[place]
        wanted = prefix.tier == LITERAL_TIER or prefix.estimate < floor + margin
        if wanted and kept < lattice.prefixes.shape[1]:
            lattice.prefixes[column, kept] = prefix
            kept += 1
    lattice.columns[column].prefixes = kept


@inner_kernel
def _edge_limit(lattice: Lattice, beam: Beam, lexicons: Lexicons, column: int) -> float:
    """The estimate below which a word that ends in `column` is worth its n-gram look-ups."""
    floor = np.inf
    for counting in range(2):
        for place in range(lattice.columns[column].prefixes):
            prefix = lattice.prefixes[column, place]
            if prefix.tier == LITERAL_TIER:
                continue
            nodes, entries, _ = lexicons[prefix.tier]
            before = lattice.columns[prefix.start].best + prefix.spelling
            for entry in range(nodes[prefix.node].first_entry, nodes[prefix.node + 1].first_entry):
                excess = before + entries[entry].estimate - floor
                if not counting:
                    floor = min(floor, before + entries[entry].estimate)
                if not counting or excess >= beam.edge_margin:
                    break
                lattice.histogram[_bin(lattice, excess, beam.edge_margin)] += 1
    return floor + _margin_for(lattice, beam.edges, beam.edge_margin)


@inner_kernel
def _join_words(
    lattice: Lattice,
    beam: Beam,
    lexicons: Lexicons,
    ngrams: NgramTable,
    habits: Habits,
    column: int,
) -> None:
    here = lattice.columns[column]
    here.states, here.best, here.leads = 0, np.inf, False
    if here.prefixes == 0:
        return
    limit = _edge_limit(lattice, beam, lexicons, column)
    for place in range(here.prefixes - 1, -1, -1):
        prefix = lattice.prefixes[column, place]
        literal = prefix.tier == LITERAL_TIER
        nodes, entries, text = lexicons[0 if literal else prefix.tier]
        first, end = -1, 0
        if literal:
            text = lattice.literals
        else:
            first, end = nodes[prefix.node].first_entry, nodes[prefix.node + 1].first_entry
            here.leads |= prefix.start == 0 and first < end
        for entry in range(first, end):
            word, own_cost, estimate = LATIN, 0.0, -np.inf
            text_start, text_end = prefix.node, prefix.node + prefix.length
            if not literal:
                word, own_cost = entries[entry].word, entries[entry].cost
                text_start, text_end = entries[entry].text_start, entries[entry].text_end
                estimate = prefix.spelling + entries[entry].estimate
            if lattice.columns[prefix.start].best + estimate >= limit:
                break
            text_hash, shift = np.uint64(0), np.uint64(1)
            for index in range(text_start, text_end):
                text_hash = text_hash * _HASH_FACTOR + np.uint64(text[index])
                shift *= _HASH_FACTOR
            for origin in range(lattice.columns[prefix.start].states):
                state = lattice.states[prefix.start, origin]
                beaten = state.cost + prefix.spelling >= here.best + beam.state_margin
                if beaten or state.cost + estimate >= limit:
                    continue
                ngram_cost, user_cost, pair = word_cost(
                    ngrams, habits, as_int(state.last), as_int(state.pair), word, own_cost
                )
                cost = prefix.spelling + own_cost + ngram_cost + user_cost
                if not state.cost + cost < here.best + beam.state_margin:
                    continue
                target = _state_for(lattice, column, word, pair, state.cost + cost)
                for rank in range(state.paths if target >= 0 else 0):
                    old = lattice.paths[prefix.start, origin, rank]
                    if old.cost + cost > lattice.states[column, target].cost + beam.path_margin:
                        break
                    new_hash = old.text_hash * shift + text_hash
                    slot = _slot_for(lattice, column, target, new_hash, old.cost + cost)
                    if slot >= 0:
                        new = lattice.paths[column, target, slot]
                        new.text_hash, new.cost, new.entry = new_hash, old.cost + cost, entry
                        new.ngram_cost, new.user_cost = ngram_cost, user_cost
                        new.prefix, new.state, new.rank = place, origin, rank


@inner_kernel
def _state_for(lattice: Lattice, column: int, last: int, pair: int, cost: float) -> int:
    """The state that a path of `cost` arrives in, made if need be; -1 if the beam has no room."""
    here, states = lattice.columns[column], lattice.states
    here.best = min(here.best, cost)
    worst = 0
    for index in range(here.states):
        state = states[column, index]
        if state.last == last and state.pair == pair:
            state.cost = min(state.cost, cost)
            return index
        if state.cost > states[column, worst].cost:
            worst = index
    if here.states < states.shape[1]:
        worst = here.states
        here.states += 1
    elif cost >= states[column, worst].cost:
        return -1
    state = states[column, worst]
    state.last, state.pair, state.cost, state.paths = last, pair, cost, 0
    return worst


@inner_kernel
def _slot_for(lattice: Lattice, column: int, index: int, text_hash: np.uint64, cost: float) -> int:
    """Make room for a path among its state's; -1 if it is too dear or its text is there cheaper."""
    state, paths = lattice.states[column, index], lattice.paths
    slot = 0
    while slot < state.paths and paths[column, index, slot].text_hash != text_hash:
        slot += 1
    if slot == state.paths and slot < paths.shape[2]:
        state.paths += 1
    else:
        slot = min(slot, state.paths - 1)
        if paths[column, index, slot].cost <= cost:
            return -1
    while slot and paths[column, index, slot - 1].cost > cost:
        paths[column, index, slot] = paths[column, index, slot - 1]
        slot -= 1
    return slot
