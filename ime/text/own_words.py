"""The user's dictionary and corrections, as the text tool needs them."""

import os
import threading
from collections.abc import Iterator
from functools import lru_cache

from qiaopin.data.array_files import Arrays, cached_arrays
from qiaopin.data.user_store import Kind, UserStore, cuts, words
from qiaopin.decoder.text.models import shipped_model
from qiaopin.decoder.text.user_words import OwnWord, UserWords, prepare_layer
from qiaopin.lm.tagging.model_files import FORMAT


class StoredWords:
    """Follows a store. Imported dictionaries may be huge, so they are cached as a layer apart."""

    def __init__(self, store: UserStore) -> None:
        self.store = store
        self._file = str(store.file)
        self._lock = threading.Lock()
        self._revision: tuple[int, ...] = ()
        self._words: UserWords | None = None

    def current(self) -> UserWords | None:
        if not os.access(self._file, os.F_OK):
            return None
        with self._lock:
            now = self.store.revisions()
            if self._revision != (now.imported, now.own, now.cuts):
                layers = [self._imported_layer(now.imported), self._layer(self._own())]
                layers = [layer for layer in layers if len(layer["cuts"])]
                self._words = UserWords(layers) if layers else None
                self._revision = now.imported, now.own, now.cuts
            return self._words

    def _imported_layer(self, revision: int) -> Arrays:
        file = self.store.folder / "text-tool.arrays"
        return cached_arrays(file, f"{FORMAT} {revision}", lambda: self._layer(self._imported()))

    @staticmethod
    def _layer(own_words: Iterator[OwnWord]) -> Arrays:
        return prepare_layer(own_words, shipped_model().characters)

    def _imported(self) -> Iterator[OwnWord]:
        """A typing dictionary lists every reading of a word; then the context has to choose."""
        readings: dict[str, str] = {}
        entries = [entry for entry in words.of_kinds(self.store, Kind.IMPORTED) if entry.text[1:]]
        for entry in entries:
            if readings.setdefault(entry.text, entry.reading) != entry.reading:
                readings[entry.text] = ""
        return (OwnWord(entry.text, entry.tag, readings[entry.text]) for entry in entries)

    def _own(self) -> Iterator[OwnWord]:
        # Phrases learned from picks, such as 我的实践, are not words.
        for kind in Kind.RETRAINED, Kind.OWN:
            for entry in words.of_kinds(self.store, kind):
                yield OwnWord(entry.text, entry.tag, entry.reading if entry.text[1:] else "")
        for text, tokens in cuts.remembered(self.store).items():
            pieces = tuple(piece for piece, _tag in tokens)
            yield from (OwnWord(piece, tag, pieces=(piece,)) for piece, tag in tokens if tag)
            yield OwnWord(text, pieces=pieces)


@lru_cache(maxsize=1)
def _stored_in(home: str | None) -> StoredWords:
    return StoredWords(UserStore())


def user_store() -> UserStore:
    return _stored_in(os.environ.get("QIAOPIN_HOME")).store


def stored_words() -> UserWords | None:
    """The words in the user's store as it is now, or None if there are none."""
    return _stored_in(os.environ.get("QIAOPIN_HOME")).current()
