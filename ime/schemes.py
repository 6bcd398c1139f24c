"""Schemes: the tables that say which keys type a syllable."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import N_, _
from qiaopin.data.syllables import INITIALS, INTERJECTIONS, SYLLABLES, split_syllable
from qiaopin.data.toml_files import read_toml


@dataclass(frozen=True, eq=False)
class Scheme:
    """A part with no row is typed as written, so full pinyin is the scheme with no rows."""

    initials: Mapping[str, str] = field(default_factory=dict)
    finals: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    without_initial: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def initial_keys(self, initial: str) -> str:
        return self.initials.get(initial, initial)

    def keys_for(self, initial: str, final: str) -> list[str]:
        """Every way to type these parts, which need not make a real syllable. `ü` is `v`."""
        if not initial:
            return list(self.without_initial.get(final, (final,)))
        finals = [final]
        if final == "ve":
            finals += [] if self.finals else ["ue"]
        elif initial in "jqxy" and final.startswith("u"):
            finals.append("v" + final[1:])  # the u after these is really ü
        typed = [
            k for name in finals for k in self.finals.get(name, () if self.finals else (name,))
        ]
        return [self.initial_keys(initial) + keys for keys in typed]

    @cached_property
    def uses_semicolon(self) -> bool:
        return any(";" in keys for keys in self.finals.values())


FULL_PINYIN = Scheme()

_PARTS = [split_syllable(name) for name in SYLLABLES if name not in INTERJECTIONS]
_VOWELS = {vowel: (vowel,) for vowel in "aeiou"}
_ALONE = [final for initial, final in _PARTS if not initial]


def _shuangpin(zh_ch_sh: str, rows: str, *leads: str) -> Scheme:
    """`rows` are like `q:iu s:iong,ong`.

    A syllable with no initial is typed in each way that `leads` names: as "spelt" (`aa`, `an`,
    `ah`), or by its final's key after "o" or after its "first" letter.
    """
    finals: dict[str, tuple[str, ...]] = dict(_VOWELS)
    for key, names in (row.split(":") for row in rows.split()):
        for name in names.split(","):
            finals[name] = (*finals.get(name, ()), key)

    def alone(final: str, lead: str) -> list[str]:
        if lead == "spelt" and len(final) == 2:
            return [final]
        return [("o" if lead == "o" else final[0]) + key for key in finals.get(final, ())]

    return Scheme(
        dict(zip(("zh", "ch", "sh"), zh_ch_sh, strict=True)),
        finals,
        {final: tuple(keys for lead in leads for keys in alone(final, lead)) for final in _ALONE},
    )


_ZIRANMA_ROWS = """b:ou c:iao d:iang,uang f:en g:eng h:ang j:an k:ao l:ai m:ian n:in o:uo p:un q:iu
    r:uan s:iong,ong t:ue,ve v:ui w:ia,ua x:ie y:uai z:ei"""
SCHEMES = {
    "pinyin": FULL_PINYIN,
    "xiaohe": _shuangpin(
        "viu",
        """b:in c:ao d:ai f:en g:eng h:ang j:an k:ing,uai l:iang,uang m:ian n:iao o:uo p:ie q:iu
        r:uan s:iong,ong t:ue,ve v:ui,v w:ei x:ia,ua y:un z:ou""",
        "spelt",
        "first",
    ),
    "ziranma": _shuangpin("viu", _ZIRANMA_ROWS + " v:v y:ing", "spelt", "first"),
    "microsoft": _shuangpin("viu", _ZIRANMA_ROWS + " r:er v:ve y:v ;:ing", "o", "first"),
    "sogou": _shuangpin("viu", _ZIRANMA_ROWS + " r:er y:v ;:ing", "o", "first"),
    "abc": _shuangpin(
        "aev",
        """b:ou c:in,uai d:ia,ua f:en g:eng h:ang j:an k:ao l:ai m:ue,ui,ve n:un o:uo p:uan q:ei
        r:er,iu s:iong,ong t:iang,uang v:v w:ian x:ie y:ing z:iao""",
        "o",
    ),
    "ziguang": _shuangpin(
        "uai",
        """b:iao d:ie f:ian g:iang,uang h:iong,ong j:er,iu k:ei l:uan m:un n:ue,ui,ve o:uo p:ai q:ao
        r:an s:ang t:eng v:v w:en x:ia,ua y:in,uai z:ou ;:ing""",
        "o",
    ),
}
SCHEME_TITLES = {
    "pinyin": N_("Full pinyin"),
    "xiaohe": N_("Xiaohe shuangpin"),
    "ziranma": N_("Ziranma shuangpin"),
    "microsoft": N_("Microsoft shuangpin"),
    "sogou": N_("Sogou shuangpin"),
    "abc": N_("Smart ABC shuangpin"),
    "ziguang": N_("Ziguang shuangpin"),
}

# For each table of a layout file: the parts that it may name, and the keys that may type one.
_TABLES = {
    "initials": (set(INITIALS), "[a-z]"),
    "finals": ({final for initial, final in _PARTS if initial}, "[a-z;]"),
    "without_initial": (set(_ALONE), "[a-z][a-z;]"),
}


def find_scheme(name: str, folder: Path = Path()) -> Scheme:
    """A built-in scheme, or the layout in the TOML file `name`, which may lie in `folder`."""
    if name in SCHEMES:
        return SCHEMES[name]
    if not name.lower().endswith(".toml"):
        message = _("{name!r} is not a scheme. Use one of {names}, or a .toml file.")
        raise QiaopinError(message.format(name=name, names=", ".join(SCHEMES)))
    return read_layout(folder / Path(name).expanduser())


def read_layout(file: Path) -> Scheme:
    """A user's shuangpin layout: the rows in which it differs from its `base`, or all its rows."""
    content = read_toml(file)
    base = SCHEMES.get(str(content.pop("base", "pinyin")).lower())
    if base is None:
        message = _("{file}: base must be one of {names}.")
        raise QiaopinError(message.format(file=file, names=", ".join(SCHEMES)))
    tables = {name: _read_rows(file, name, content.pop(name, {})) for name in _TABLES}
    if content:
        message = _("{file}: {key} is not known here.")
        raise QiaopinError(message.format(file=file, key=next(iter(content))))
    scheme = Scheme(
        {**base.initials, **{part: keys[0] for part, keys in tables["initials"].items()}},
        {**_VOWELS, **base.finals, **tables["finals"]},
        {**base.without_initial, **tables["without_initial"]},
    )
    for initial, final in _PARTS:
        if not any(len(keys) == 2 for keys in scheme.keys_for(initial, final)):
            message = _("{file}: no two keys type the syllable {syllable}.")
            raise QiaopinError(message.format(file=file, syllable=initial + final))
    return scheme


def _read_rows(file: Path, table: str, rows: object) -> dict[str, tuple[str, ...]]:
    parts, pattern = _TABLES[table]
    if not isinstance(rows, dict):
        raise QiaopinError(_("{file}: {key} must be a table.").format(file=file, key=table))
    found = {}
    for name, value in rows.items():
        part = name.lower().replace("ü", "v")
        if part not in parts:
            message = _("{file}: {key} is not known here.")
            raise QiaopinError(message.format(file=file, key=f"{table}.{name}"))
        keys = value if isinstance(value, list) and value else [value]
        if not all(isinstance(key, str) and re.fullmatch(pattern, key.lower()) for key in keys):
            message = _("{file}: {value!r} is not a way to type {key}.")
            raise QiaopinError(message.format(file=file, key=f"{table}.{name}", value=value))
        found[part] = tuple(key.lower() for key in keys)
    return found
