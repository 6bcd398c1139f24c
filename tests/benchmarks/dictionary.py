"""Measure retraining, importing and learning. Each part runs in an empty user's folder.

    dictionary.py retrain DOCUMENT SET.tsv...   time, and each set's error before and after
    dictionary.py import SET.tsv [--words N]    time, and a key's time with and without the words
    dictionary.py typist TEXT [--scorer]        a simulated typist's error, learning or not
    dictionary.py stray SET.tsv                 how often one wrong pick spoils another clause
    dictionary.py years TEXT                    a commit's time after very much learning

A set has one clause a line: keys, hanzi, the text before it, its syllables. Times are given as
wall time and as CPU time, which a busy machine disturbs less.
"""

import argparse
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from qiaopin.data.text_files import read_lines
from qiaopin.data.user_store import Entry, UserStore, learning
from qiaopin.data.user_store.learning import Correction, Count, Lesson
from qiaopin.decoder.model import load_model
from qiaopin.ime.backend import load_backend
from qiaopin.ime.clauses import Clause, character_error, clauses_of, edit_distance
from qiaopin.ime.offers import offer
from qiaopin.ime.personal.dictionary import UserDictionary
from qiaopin.ime.personal.memory import Choice
from qiaopin.ime.personal.readings import readings_of
from qiaopin.ime.session.session import Session
from qiaopin.ime.session.timing import timed_keys
from qiaopin.ime.settings import Settings

PAGES = 100  # candidates that the typist looks through


@contextmanager
def empty_home():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["QIAOPIN_HOME"] = folder
        yield Path(folder)


def backend_of(scorer=False):
    return load_backend(Settings(neural_scorer=scorer))


def read_set(file, limit=None):
    rows = [line.split("\t") for line in islice(read_lines(file), limit)]
    return [Clause(text, context, tuple(reading.split())) for _, text, context, reading in rows]


def timed_command(*arguments):
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "qiaopin.ui", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    wall = time.perf_counter() - started
    return f"{wall:.1f} s wall, {cpu:.1f} s CPU, {after.ru_maxrss >> 10} MB"


def timed(action, *arguments):
    """Milliseconds of this thread's CPU time."""
    started = time.thread_time()
    action(*arguments)
    return 1000 * (time.thread_time() - started)


def candidates(backend, keys, context):
    backend.refresh()
    return offer(backend, keys, context, False).candidates


def first_text(backend, clause):
    return next(candidates(backend, "".join(clause.reading), clause.context)).text


def error(backend, clauses):
    return 100 * character_error(clauses, lambda clause: first_text(backend, clause))


def retrain(options):
    sets = {file.stem: read_set(file, options.limit) for file in options.sets}
    characters = sum(map(len, read_lines(options.document)))
    with empty_home():
        backend = backend_of(options.scorer)
        before = {name: error(backend, clauses) for name, clauses in sets.items()}
        print(f"{characters:,} characters:", timed_command("dict", "retrain", options.document))
        for name, clauses in sets.items():
            after = error(backend, clauses)
            print(f"{name:<12}{before[name]:6.2f}% ->{after:6.2f}%  {after / before[name]:.3f} x")


def made_up_words(model, count):
    """Pairs of built-in words, so that they are spelt as real words are and crowd the search."""
    chance = random.Random(0)
    common = [model.word_text(word) for word in model.frequency_cost.argsort()[:60_000]]
    common = [word for word in common if word.isalpha() and len(word) <= 3]
    words = set()
    while len(words) < count:
        words.add(chance.choice(common) + chance.choice(common))
    return chance.sample(sorted(words), count)


def key_times(backends, clauses):
    """Median and 99th percentile for each backend, in microseconds. They take turns."""
    sessions = [Session(backend) for backend in backends]
    times = [[] for _ in backends]
    for clause in clauses:
        for session, own in zip(sessions, times, strict=True):
            keys = "".join(clause.reading)
            # The quicker of two tries leaves out the moments when another process ran.
            tries = [timed_keys(session, keys, clause.context)[1] for _ in range(2)]
            own += map(min, *tries)
    return [statistics.quantiles(own, n=100)[49::49] for own in times]


def compare_keys(plain, loaded, clauses):
    without, with_data = key_times([plain, loaded], clauses)
    for name, old, new in zip(("p50", "p99"), without, with_data, strict=True):
        print(f"a key, {name}: {old:.0f} us without, {new:.0f} us with, {new / old:.2f} x")


def import_words(options):
    clauses = read_set(options.set, options.limit)
    with empty_home():
        plain = backend_of()
        words = made_up_words(plain.model, options.words)
        codes = [reading.replace(" ", "'") for reading in readings_of(plain.model, words)]
        with_pinyin = [f"{word} {code} 1" for word, code in zip(words, codes, strict=True)]
        for name, lines in (("with pinyin", with_pinyin), ("plain list", words)):
            with empty_home() as home:
                file = home / "words.txt"
                file.write_text("\n".join(lines), encoding="utf-8")
                print(f"{len(words):,} words, {name}:", timed_command("dict", "import", file))
                if lines is words:
                    loaded, dictionary = backend_of(), UserDictionary()
                    compare_keys(plain, loaded, clauses)
                    print(f"error: {error(plain, clauses):.2f}% -> {error(loaded, clauses):.2f}%")
                    for query in ("", "中国", "zhongguo"):
                        page = timed(dictionary.search, query, 0, 200)
                        print(f"search {query!r}: {page:.0f} ms CPU a page,", end=" ")
                        print(f"{timed(dictionary.count, query):.0f} ms to count")
                    print("add a word:", timed_command("dict", "add", "芸杉智链"))


def picks_for(backend, clause):
    """What a typist would choose, and the first candidate's words; None if they would give up."""
    keys, text, context = "".join(clause.reading), clause.text, clause.context
    choices, offered, start, done = [], None, 0, 0
    while done < len(text):
        listed = candidates(backend, keys[start:], context + text[:done])
        for place, candidate in enumerate(islice(listed, PAGES)):
            offered = candidate.words() if offered is None else offered
            syllables = clause.reading[done : done + len(candidate.text)]
            if text.startswith(candidate.text, done) and len("".join(syllables)) == candidate.end:
                words = [
                    word._replace(start=start + word.start, end=start + word.end)
                    for word in candidate.words()
                ]
                choices.append(Choice(words, place > 0))
                start, done = start + candidate.end, done + len(candidate.text)
                break
        else:
            return None
    return choices, offered


def typist(options):
    with empty_home():
        backend = backend_of(options.scorer)
        clauses = list(islice(clauses_of(backend.model, read_lines(options.text)), options.limit))
        others = [clause for file in options.other for clause in read_set(file, 500)]
        unlearned = [edit_distance(first_text(backend, c), c.text) for c in clauses]
        others_before = error(backend, others)
        learned, corrected, right_again = [], 0, 0
        for clause in clauses:
            learned.append(edit_distance(first_text(backend, clause), clause.text))
            if learned[-1] and options.never_correct:
                continue
            if picks := picks_for(backend, clause):
                backend.memory.learn(clause.context, "".join(clause.reading), *picks)
                if learned[-1]:
                    corrected += 1
                    right_again += first_text(backend, clause) == clause.text
        half = len(clauses) // 2
        for name, part in (("first half", slice(half)), ("second half", slice(half, None))):
            size = sum(len(clause.text) for clause in clauses[part]) / 100
            old, new = sum(unlearned[part]) / size, sum(learned[part]) / size
            print(f"{name}: {old:.2f}% without learning, {new:.2f}% with, {new / old:.3f} x")
        print(f"right the next time: {right_again} of {corrected} corrections")
        if others:
            print(f"other text afterwards: {error(backend, others) / others_before:.3f} x")
        backend.close()


def stray(options):
    with empty_home():
        backend = backend_of(options.scorer)
        tried = spoilt = 0
        for clause in read_set(options.set, options.limit):
            best = next(candidates(backend, "".join(clause.reading), clause.context))
            if best.text != clause.text or len(best.words()) < 2:
                continue
            word = best.words()[tried % len(best.words())]
            keys = "".join(word.reading)
            first, *others = islice(candidates(backend, keys, ""), 5)
            wrong = [c for c in others if c.end == len(keys) and c.text != word.text and c.words()]
            if wrong:
                lesson = backend.memory.learn(
                    "", keys, [Choice(wrong[0].words(), True)], first.words()
                )
                tried += 1
                spoilt += first_text(backend, clause) != clause.text
                backend.memory.unlearn(lesson)
        print(f"a stray pick of a word's homophone spoilt {spoilt} of {tried} clauses")
        backend.close()


def years_of_learning(model):
    """About as much as the store keeps before old counts drop out."""
    chance = random.Random(0)
    common = [word for word in model.frequency_cost.argsort()[:30_000] if model.word_reading(word)]
    known = [(model.word_text(word), " ".join(model.word_reading(word))) for word in common]
    made = made_up_words(model, 15_000)
    made = list(zip(made, readings_of(model, made), strict=True))
    uses = [Count(*word, 1 + 20_000 / rank, 0) for rank, word in enumerate(known + made, 1)]
    chosen = [chance.choices(uses, [use.times for use in uses], k=200_000) for _ in range(2)]
    pairs = [Count(first[0], second[0], 1, 0) for first, second in zip(*chosen, strict=True)]
    corrections = [
        Correction("full", "", "de", reading.replace(" ", ""), "shi", text, reading)
        for text, reading in chance.sample(known, 10_000)
    ]
    return Lesson(uses, pairs, [Entry(*word) for word in made], corrections)


def years(options):
    with empty_home():
        plain = backend_of()
        with empty_home():
            UserStore().write(partial(learning.record, lesson=years_of_learning(load_model())))
            print(f"start: {timed(backend_of):.0f} ms CPU")
            backend = backend_of()
            clauses = list(islice(clauses_of(backend.model, read_lines(options.text)), 500))
            compare_keys(plain, backend, clauses[:200])
            times = [
                timed(backend.memory.learn, clause.context, "".join(clause.reading), *picks)
                for clause in clauses
                if (picks := picks_for(backend, clause))
            ]
            middle, high = statistics.quantiles(times, n=100)[49::49]
            print(f"a commit: {middle:.1f} ms CPU at p50, {high:.1f} ms at p99")
            backend.close()


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parts = parser.add_subparsers(required=True)

    def part(name, run, *files):
        own = parts.add_parser(name)
        own.set_defaults(run=run)
        for file in files:
            own.add_argument(file, type=Path, nargs="+" if file == "sets" else None)
        own.add_argument("--limit", type=int, help="clauses to type")
        own.add_argument("--scorer", action="store_true", help="use the neural scorer")
        return own

    part("retrain", retrain, "document", "sets")
    part("import", import_words, "set").add_argument("--words", type=int, default=1_000_000)
    part("stray", stray, "set")
    part("years", years, "text")
    own = part("typist", typist, "text")
    own.add_argument("--other", type=Path, nargs="*", default=[], help="sets to type afterwards")
    own.add_argument("--never-correct", action="store_true", help="learn only accepted clauses")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
