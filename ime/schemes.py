"""Schemes: the tables that say which keys type a syllable."""

from collections.abc import Mapping
from dataclasses import dataclass, field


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


FULL_PINYIN = Scheme()
