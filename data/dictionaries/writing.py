"""Words written for other input methods."""

import re
from collections.abc import Iterable, Iterator

from qiaopin.data.dictionaries.fcitx import quoted
from qiaopin.data.syllables import SYLLABLE_IDS
from qiaopin.data.user_store import Entry


def rime_lines(entries: Iterable[Entry], file_name: str) -> Iterator[str]:
    """A `*.dict.yaml`. Rime wants its name to be the file's."""
    name = re.sub(r"[^\w.-]", "_", file_name.removesuffix(".yaml").removesuffix(".dict"))
    yield from ("# Rime dictionary", "# encoding: utf-8", "---", f'name: "{name}"')
    yield from ('version: "1"', "sort: by_weight", "...", "# no comment")
    for text, reading, weight, _ in entries:
        yield f"{text}\t{reading}\t{max(round(weight), 1)}"


def fcitx_lines(entries: Iterable[Entry], file_name: str) -> Iterator[str]:
    """What `libime_pinyindict` compiles. It writes a Latin letter as a capital."""
    for text, reading, _, _ in entries:
        names = [
            name if name in SYLLABLE_IDS else "'".join(name.upper()) for name in reading.split()
        ]
        code = "'".join(names)
        yield f"{quoted(text)} {code} 0"
