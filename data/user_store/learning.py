"""What typing teaches: counts of words and of pairs, which fade, and corrections."""

from collections.abc import Iterable, Sequence
from functools import cache
from sqlite3 import Connection
from typing import NamedTuple

from qiaopin.data.user_store import words
from qiaopin.data.user_store.store import touch
from qiaopin.data.user_store.words import Entry

ERA = 256  # words typed
HALF_LIFE = 400  # eras: some weeks of typing all day
_FADED = 0.2  # a count below this is dropped
_CORRECTION_LIFE = 2 * HALF_LIFE  # eras since it was last of use
_UNDONE = 0.01  # what fading may leave of a count that was taken back

CountRow = tuple[str, str, float, float]  # a Count, where they come by the hundred thousand


class Count(NamedTuple):
    """Of a word and its reading, or of two words in a row."""

    first: str
    second: str
    times: float
    picks: float  # the part of `times` that corrected a conversion


class Correction(NamedTuple):
    """`keys` mean `text` between the keys of the words before and after them."""

    scheme: str
    before: str  # the context's last character, if the keys began here
    lead: str  # empty if the keys began here
    keys: str
    trail: str  # empty if the keys ended here
    text: str
    reading: str


class Lesson(NamedTuple):
    """All that one commit teaches."""

    uses: Sequence[Count] = ()
    pairs: Sequence[Count] = ()
    new_words: Sequence[Entry] = ()
    corrections: Sequence[Correction] = ()  # oldest first
    replaced: Sequence[Correction] = ()  # by those corrections


class Learned(NamedTuple):
    era: int
    uses: list[tuple[str, str, float, float, int]]  # a Count, and the era that it is as of
    pairs: list[tuple[str, str, float, float, int]]
    corrections: list[Correction]  # oldest first

    def as_of(self, era: int) -> tuple[list[CountRow], list[CountRow]]:
        """The uses and the pairs, faded to `era`."""
        faded = cache(lambda then: fading(era - then))
        uses, pairs = (
            [(a, b, times * faded(then), picks * faded(then)) for a, b, times, picks, then in rows]
            for rows in (self.uses, self.pairs)
        )
        return uses, pairs


def fading(eras: int) -> float:
    return float(0.5 ** (eras / HALF_LIFE))


def current_era(connection: Connection) -> int:
    return int(connection.execute("SELECT typed FROM state").fetchone()[0]) // ERA


def since(connection: Connection, era: int = 0) -> Learned:
    """The rows that were written in `era` or later."""
    newer = f"WHERE era >= {era:d}" if era else ""
    query = f"SELECT {', '.join(Correction._fields)} FROM corrections {newer} ORDER BY +rowid"
    return Learned(
        current_era(connection),
        connection.execute(f"SELECT * FROM uses {newer}").fetchall(),
        connection.execute(f"SELECT * FROM pairs {newer}").fetchall(),
        list(map(Correction._make, connection.execute(query))),
    )


def record(connection: Connection, lesson: Lesson) -> None:
    connection.execute("UPDATE state SET typed = typed + ?", (len(lesson.uses),))
    _combine(connection, lesson.uses, lesson.pairs, "{old} + {new}")
    _correct(connection, lesson.corrections)
    if lesson.new_words:
        words.add(connection, words.LEARNED, lesson.new_words)


def take_back(connection: Connection, lesson: Lesson) -> None:
    _combine(connection, lesson.uses, lesson.pairs, "max({old} - {new}, 0)", "0, 0")
    for table, key, counts in (
        ("uses", "text, reading", lesson.uses),
        ("pairs", "first, second", lesson.pairs),
    ):
        connection.executemany(
            f"DELETE FROM {table} WHERE ({key}) = (?, ?) AND count < {_UNDONE}",
            [count[:2] for count in counts],
        )
    _delete(connection, lesson.corrections)
    _correct(connection, lesson.replaced)
    for entry in lesson.new_words:
        words.delete(connection, words.Kind.LEARNED, entry.text, entry.reading)
        touch(connection, "scrub")
    # Reading everything again is slow, and a single stale count in another process is harmless.
    if lesson.new_words or set(lesson.corrections) != set(lesson.replaced):
        touch(connection, "erased")


def drop_corrections(connection: Connection, corrections: Sequence[Correction]) -> bool:
    if found := _delete(connection, corrections) > 0:
        touch(connection, "erased", "scrub")
    return found


def merge(connection: Connection, lesson: Lesson) -> None:
    """Take in another store's learning. The higher count stands, so a second merge adds nothing."""
    _combine(connection, lesson.uses, lesson.pairs, "max({old}, {new})")
    _correct(connection, lesson.corrections, "IGNORE")
    touch(connection, "erased")


def drop_faded(connection: Connection) -> None:
    """Keep the store, and the time that it takes to load, from growing for ever."""
    era = current_era(connection)
    connection.create_function("fading", 1, fading)
    for table in ("uses", "pairs"):
        connection.execute(
            f"DELETE FROM {table} WHERE era < ? AND count * fading(? - era) < ?",
            (era - HALF_LIFE, era, _FADED),
        )
    connection.execute("DELETE FROM corrections WHERE era < ?", (era - _CORRECTION_LIFE,))


def _combine(
    connection: Connection,
    uses: Iterable[Count],
    pairs: Iterable[Count],
    formula: str,
    first_values: str = "?3, ?4",
) -> None:
    era = current_era(connection)
    connection.create_function("fading", 1, fading)
    count = formula.format(old=f"count * fading({era} - era)", new="?3")
    picks = formula.format(old=f"picks * fading({era} - era)", new="?4")
    for table, counts in (("uses", uses), ("pairs", pairs)):
        connection.executemany(
            f"INSERT INTO {table} VALUES (?1, ?2, {first_values}, {era}) ON CONFLICT"
            f" DO UPDATE SET count = {count}, picks = {picks}, era = {era}",
            counts,
        )
    touch(connection, "learning")


def _delete(connection: Connection, corrections: Sequence[Correction]) -> int:
    query = f"DELETE FROM corrections WHERE ({', '.join(Correction._fields)}) = (?,?,?,?,?,?,?)"
    return connection.executemany(query, corrections).rowcount


def _correct(
    connection: Connection, corrections: Iterable[Correction], on_conflict: str = "REPLACE"
) -> None:
    era = current_era(connection)
    connection.executemany(
        f"INSERT OR {on_conflict} INTO corrections VALUES (?, ?, ?, ?, ?, ?, ?, {era})", corrections
    )
